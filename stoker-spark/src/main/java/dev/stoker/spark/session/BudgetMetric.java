package dev.stoker.spark.session;

import dev.stoker.core.UsageException;
import dev.stoker.spark.track.ResourceUsage;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/** A quantity that a budget can limit. */
enum BudgetMetric {
  LEAKED_CACHES("leakedCaches", "caches left", ResourceUsage::countLeakedCaches),
  CACHED_BYTES("cachedBytes", "bytes cached", ResourceUsage::getCachedBytes),
  PLAN_SIZE("planSize", "nodes in the largest plan", ResourceUsage::getMaxPlanSize),
  JOBS("jobs", "jobs", ResourceUsage::getJobCount),
  SHUFFLES("shuffles", "shuffles", ResourceUsage::getShuffleCount);

  final String key;
  final String label;

  @SuppressWarnings("ImmutableEnumChecker")
  final ToLongFunction<ResourceUsage> measure;

  BudgetMetric(String key, String label, ToLongFunction<ResourceUsage> measure) {
    this.key = key;
    this.label = label;
    this.measure = measure;
  }

  /** Accepts the camelCase name of Java and the snake_case name of Python. */
  static BudgetMetric fromName(String name) {
    for (BudgetMetric metric : values()) {
      if (metric.key.equals(name) || metric.name().equalsIgnoreCase(name)) {
        return metric;
      }
    }
    var keys = Arrays.stream(values()).map(metric -> metric.key).toList();
    throw UsageException.forUnknownName("limit", name, keys);
  }
}
