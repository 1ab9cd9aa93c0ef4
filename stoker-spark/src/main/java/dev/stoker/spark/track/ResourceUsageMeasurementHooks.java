package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/** Measures the quantities that budgets limit. */
final class ResourceUsageMeasurementHooks {
  private static final String CONTEXT_CLASS = "org.apache.spark.SparkContext";

  private ResourceUsageMeasurementHooks() {}

  @Hook(type = CONTEXT_CLASS, before = "newShuffleId")
  static void incrementShuffleCount(Call call) {
    ResourceUsage.updateCurrentScopeUsage(usage -> usage.shuffleCount.incrementAndGet());
  }

  @Hook(type = CONTEXT_CLASS, before = "persistRDD")
  static void recordPersistedRdd(Call call) {
    ResourceUsage.updateCurrentScopeUsage(
        usage -> usage.unpersistedBytesByRddId.putIfAbsent(call.<RDD<?>>getArgument(0).id(), 0L));
  }

  @Hook(type = CONTEXT_CLASS, before = "unpersistRDD")
  static void recordUnpersistedBytes(Call call) {
    ResourceUsage.updateCurrentScopeUsage(
        usage ->
            usage.unpersistedBytesByRddId.computeIfPresent(
                call.getArgument(0), (id, bytes) -> bytes + BlockSizeReader.getRddBytes(id)));
  }

  @Hook(type = "org.apache.spark.sql.execution.QueryExecution", after = "assertAnalyzed")
  static void recordMaxPlanSize(Call call) {
    if (call.getError() == null) {
      ResourceUsage.updateCurrentScopeUsage(
          usage -> {
            LogicalPlan plan = call.<QueryExecution>getTarget().analyzed();
            usage.maxPlanSize.accumulateAndGet(
                (long) countNodes(plan, new IdentityHashMap<>()), Math::max);
          });
    }
  }

  /** A subplan that occurs twice counts twice, as it does for Spark, but is traversed once. */
  private static double countNodes(LogicalPlan plan, Map<LogicalPlan, Double> countByPlan) {
    Double count = countByPlan.get(plan);
    if (count == null) {
      count = 1.0;
      for (LogicalPlan child : CatalystTreeUtils.getChildren(plan)) {
        count += countNodes(child, countByPlan);
      }
      countByPlan.put(plan, count);
    }
    return count;
  }
}
