package dev.stoker.spark.compat;

import java.util.HashMap;
import java.util.Map;
import org.sparkproject.guava.util.concurrent.AtomicLongMap;

/** The time that each Catalyst rule has taken in this JVM. */
public final class RuleMetricsAccessor {
  private static final String RULES = "org.apache.spark.sql.catalyst.rules.";
  private static final ReflectiveSparkMember RULE_EXECUTOR =
      ReflectiveSparkMember.field("MODULE$", RULES + "RuleExecutor$");
  private static final ReflectiveSparkMember METER =
      ReflectiveSparkMember.method("queryExecutionMeter", 0, RULES + "RuleExecutor$");
  private static final ReflectiveSparkMember TIME_MAP =
      ReflectiveSparkMember.field("timeMap", RULES + "QueryExecutionMetering");

  private RuleMetricsAccessor() {}

  /** Returns a mutable copy, keyed by the rule's class name. */
  public static Map<String, Long> getNanosByRule() {
    AtomicLongMap<String> times = TIME_MAP.get(METER.invoke(RULE_EXECUTOR.get(null)));
    return new HashMap<>(times.asMap());
  }
}
