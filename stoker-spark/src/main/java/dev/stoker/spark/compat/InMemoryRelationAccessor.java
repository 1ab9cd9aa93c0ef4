package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.Option;
import scala.collection.Iterator;

/**
 * The members of Spark's columnar cache that are private, or whose signatures differ by version.
 */
public final class InMemoryRelationAccessor {
  private static final String PACKAGE = "org.apache.spark.sql.execution.columnar.";
  private static final String SERIALIZER = "org.apache.spark.sql.columnar.CachedBatchSerializer";

  private static final ReflectiveSparkMember COMPANION =
      ReflectiveSparkMember.field("MODULE$", PACKAGE + "InMemoryRelation$");
  private static final ReflectiveSparkMember APPLY =
      ReflectiveSparkMember.method(
          "apply",
          types -> types.length == 3 && types[0] == StorageLevel.class,
          PACKAGE + "InMemoryRelation$");
  private static final ReflectiveSparkMember WITH_OUTPUT =
      ReflectiveSparkMember.method("withOutput", 1, PACKAGE + "InMemoryRelation");
  private static final ReflectiveSparkMember LOGICAL_PLAN =
      ReflectiveSparkMember.method("logicalPlan", 0, PACKAGE + "CachedRDDBuilder").onlyOn("4");
  private static final ReflectiveSparkMember SCAN_CONSTRUCTOR =
      ReflectiveSparkMember.constructor(3, PACKAGE + "InMemoryTableScanExec");
  private static final ReflectiveSparkMember SCAN_IS_MATERIALIZED =
      ReflectiveSparkMember.method("isMaterialized", 0, PACKAGE + "InMemoryTableScanLike")
          .onlyOn("4|3\\.5\\.([2-9]|\\d\\d)");
  private static final ReflectiveSparkMember BUILD_FILTER =
      ReflectiveSparkMember.method("buildFilter", 2, SERIALIZER);
  private static final ReflectiveSparkMember CONVERT_TO_ROWS =
      ReflectiveSparkMember.method("convertCachedBatchToInternalRow", 4, SERIALIZER);

  private InMemoryRelationAccessor() {}

  /** Whether this Spark has {@code InMemoryTableScanLike}, which 3.5.2 added. */
  public static boolean hasInMemoryTableScanLike() {
    return SCAN_IS_MATERIALIZED.exists();
  }

  public static InMemoryRelation withOutput(InMemoryRelation relation, List<Attribute> output) {
    return WITH_OUTPUT.invoke(relation, ScalaInterop.toSeq(output));
  }

  /** Creates a stock scan of all columns of {@code relation}. */
  public static SparkPlan createFullScan(InMemoryRelation relation) {
    return SCAN_CONSTRUCTOR.newInstance(
        ScalaInterop.toSeq(CatalystTreeUtils.getOutput(relation)),
        ScalaInterop.toSeq(List.of()),
        relation);
  }

  /** Returns a function that drops the batches in which no row can satisfy {@code filters}. */
  public static Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> buildBatchFilter(
      CachedBatchSerializer serializer, List<Expression> filters, List<Attribute> cachedColumns) {
    return BUILD_FILTER.invoke(
        serializer, ScalaInterop.toSeq(filters), ScalaInterop.toSeq(cachedColumns));
  }

  public static RDD<InternalRow> decodeBatches(
      CachedBatchSerializer serializer,
      RDD<CachedBatch> batches,
      List<Attribute> cachedColumns,
      List<Attribute> selectedColumns,
      SQLConf conf) {
    return CONVERT_TO_ROWS.invoke(
        serializer,
        batches,
        ScalaInterop.toSeq(cachedColumns),
        ScalaInterop.toSeq(selectedColumns),
        conf);
  }

  static List<CachedData> getCachedData(CacheManager manager) {
    return ScalaInterop.toJavaList(CacheManagerAccessor.getCachedData(manager));
  }

  static InMemoryRelation createRelation(StorageLevel level, QueryExecution execution) {
    return APPLY.invoke(COMPANION.get(null), level, execution, Option.empty());
  }

  /** Returns the plan before it was normalized into a cache key, or null before Spark 4. */
  static @Nullable LogicalPlan findLogicalPlan(CachedRDDBuilder builder) {
    return LOGICAL_PLAN.exists() ? LOGICAL_PLAN.invoke(builder) : null;
  }
}
