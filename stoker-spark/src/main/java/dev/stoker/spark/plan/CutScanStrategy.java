package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.QueryPlannerAccessor;
import dev.stoker.spark.compat.QueryPlannerAccessor.CollapsedPlan;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/**
 * Plans a cut together with the projection and filters above it, so that it decodes only the
 * required columns.
 */
final class CutScanStrategy extends SparkStrategy {
  private final SparkSession session;

  CutScanStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return ScalaInterop.toSeq(isProjectOrFilterOverCut(plan) ? planScan(plan) : List.of());
  }

  private List<SparkPlan> planScan(LogicalPlan plan) {
    CollapsedPlan collapsed = QueryPlannerAccessor.collapseProjectsAndFilters(plan);
    if (collapsed == null || !(collapsed.child() instanceof CutRelation leaf)) {
      return List.of();
    }
    // A plan that skipped the optimizer has no row sources yet.
    CutRelation cut =
        leaf.getRowSource() == null
            ? leaf.withRowSource(new CutRowSource(session, leaf.getIteration(), false, false))
            : leaf;
    List<Expression> batchFilters = new ArrayList<>(collapsed.filters());
    batchFilters.removeIf(
        filter ->
            !filter.deterministic()
                || filter.exists(ScalaInterop.toFunction(part -> part instanceof PlanExpression)));
    return List.of(
        QueryPlannerAccessor.pruneFilterProject(
            session, collapsed, columns -> CutScanExec.create(cut, columns, batchFilters)));
  }

  private static boolean isProjectOrFilterOverCut(LogicalPlan plan) {
    LogicalPlan node = plan;
    while (LoopIteration.hasAnyBeenCreated()
        && (node instanceof Project || node instanceof Filter)) {
      node = CatalystTreeUtils.getChildren(node).get(0);
    }
    return node instanceof CutRelation;
  }
}
