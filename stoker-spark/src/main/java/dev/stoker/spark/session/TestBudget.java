package dev.stoker.spark.session;

import dev.stoker.core.UsageException;
import dev.stoker.spark.track.ResourceUsage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The limits on one test's use of Spark. */
final class TestBudget {
  private final Map<BudgetMetric, Long> limits = new EnumMap<>(BudgetMetric.class);

  void inheritLimits(TestBudget parent) {
    limits.putAll(parent.limits);
  }

  void setLimit(String name, long maxValue) {
    BudgetMetric metric = BudgetMetric.fromName(name);
    if (maxValue < 0) {
      throw new UsageException(
          "A budget's " + name + " cannot be " + maxValue + ". Use 0 or more.");
    }
    limits.put(metric, maxValue);
  }

  /**
   * Takes one value per {@link BudgetMetric}, in order. {@link Long#MAX_VALUE} leaves a limit
   * unchanged.
   */
  void setLimits(long... maxValues) {
    if (Arrays.stream(maxValues).allMatch(value -> value == Long.MAX_VALUE)) {
      throw new UsageException("A budget takes at least one limit, such as jobs = 2.");
    }
    for (BudgetMetric metric : BudgetMetric.values()) {
      if (maxValues[metric.ordinal()] != Long.MAX_VALUE) {
        setLimit(metric.key, maxValues[metric.ordinal()]);
      }
    }
  }

  boolean isEmpty() {
    return limits.isEmpty();
  }

  void assertWithinLimits(ResourceUsage usage) {
    List<String> violations = new ArrayList<>();
    limits.forEach(
        (metric, maxValue) -> {
          long actualValue = metric.measure.applyAsLong(usage);
          if (actualValue > maxValue) {
            violations.add(metric.label + ": " + actualValue + ", limit " + maxValue);
          }
        });
    if (!violations.isEmpty()) {
      throw new AssertionError(
          "The test is over its budget (" + String.join("; ", violations) + ").");
    }
  }
}
