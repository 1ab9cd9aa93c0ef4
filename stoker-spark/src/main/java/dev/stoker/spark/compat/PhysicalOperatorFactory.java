package dev.stoker.spark.compat;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Builds physical operators on every supported Spark version. */
public final class PhysicalOperatorFactory {

  private PhysicalOperatorFactory() {}

  /** Unlike {@code withNewChildren}, this also replaces children that equal the old ones. */
  public static SparkPlan withChildren(SparkPlan plan, List<SparkPlan> children) {
    SparkPlan copy = QueryPlanAccessor.withNewChildrenInternal(plan, children);
    copy.copyTagsFrom(plan);
    return copy;
  }

  public static SparkPlan createRddScan(List<Attribute> columns, RDD<InternalRow> rows) {
    return CaseClassFactory.create(
        RDDScanExec.class, ScalaInterop.toSeq(columns), rows, "ExistingRDD");
  }

  public static SparkPlan createProject(List<Attribute> columns, SparkPlan child) {
    return CaseClassFactory.create(ProjectExec.class, ScalaInterop.toSeq(columns), child);
  }

  public static HashPartitioning createHashPartitioning(Expression key, int partitionCount) {
    return CaseClassFactory.create(
        HashPartitioning.class, ScalaInterop.toSeq(List.of(key)), partitionCount);
  }

  public static SparkPlan createShuffle(HashPartitioning partitioning, SparkPlan child) {
    return CaseClassFactory.create(ShuffleExchangeExec.class, partitioning, child);
  }

  public static SparkPlan createPartitionSort(Expression key, SparkPlan child) {
    SortOrder ascending = ExpressionAccessor.createAscendingOrder(key);
    return CaseClassFactory.create(
        SortExec.class, ScalaInterop.toSeq(List.of(ascending)), false, child);
  }

  /**
   * Builds {@code plan} in a clone of {@code sessionSource}'s session with {@code settings}, and
   * adds the shuffles, sorts and code generation that it needs. The result is not adaptive.
   */
  public static SparkPlan prepareForExecution(
      SparkPlan sessionSource, Map<String, String> settings, Supplier<SparkPlan> plan) {
    SparkSession session = QueryPlannerAccessor.cloneSessionOf(sessionSource);
    settings.forEach((key, value) -> session.conf().set(key, value));
    Supplier<SparkPlan> prepared =
        () -> QueryPlannerAccessor.prepareExecutedPlan(session, plan.get());
    return session.withActive(ScalaInterop.toFunction(prepared));
  }
}
