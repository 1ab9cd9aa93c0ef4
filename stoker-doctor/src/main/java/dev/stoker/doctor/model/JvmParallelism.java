package dev.stoker.doctor.model;

import java.util.function.IntFunction;

/**
 * The number of test JVMs that run concurrently.
 *
 * @param reduceFix maps a lower JVM count to the fix that sets it
 */
public record JvmParallelism(int jvmCount, IntFunction<String> reduceFix) {
  public static final JvmParallelism SINGLE_JVM = new JvmParallelism(1, unused -> "");

  /** Parallelism that is controlled by the single value at {@code definition}. */
  public static JvmParallelism fromSetting(TextSpan definition, int jvmCount) {
    return new JvmParallelism(
        Math.max(1, jvmCount),
        reducedCount -> FixFormatter.formatReplacement(definition, "" + reducedCount));
  }
}
