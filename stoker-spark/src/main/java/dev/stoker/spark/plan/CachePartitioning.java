package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.InMemoryRelationAccessor;
import dev.stoker.spark.compat.QueryPlanAccessor;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;

/**
 * The partitioning and ordering of a cache. It is a snapshot, since reading them from the cache
 * recurses through every earlier iteration.
 */
record CachePartitioning(
    List<Attribute> columns, Partitioning partitioning, List<SortOrder> ordering) {
  static final CachePartitioning UNKNOWN =
      new CachePartitioning(List.of(), new UnknownPartitioning(0), List.of());

  static CachePartitioning copyFrom(InMemoryRelation relation) {
    SparkPlan scan = InMemoryRelationAccessor.createFullScan(relation);
    return new CachePartitioning(
        CatalystTreeUtils.getOutput(scan),
        scan.outputPartitioning(),
        QueryPlanAccessor.getOutputOrdering(scan));
  }

  boolean isUnknown() {
    return partitioning instanceof UnknownPartitioning && ordering.isEmpty();
  }

  Partitioning remapPartitioning(List<Attribute> output) {
    return partitioning instanceof Expression keys
        ? (Partitioning) CatalystTreeUtils.replaceAttributes(keys, columns, output)
        : partitioning;
  }

  List<SortOrder> remapOrdering(List<Attribute> output) {
    return ordering.stream()
        .map(order -> (SortOrder) CatalystTreeUtils.replaceAttributes(order, columns, output))
        .toList();
  }
}
