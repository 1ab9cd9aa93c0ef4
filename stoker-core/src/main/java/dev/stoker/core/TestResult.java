package dev.stoker.core;

/**
 * One finished test.
 *
 * @param jvm the {@link JvmSummary#id} of the JVM that ran it; empty if Spark had not started
 * @param cachedBytes what was cached in memory when it ended, before any clean-up
 * @param heapBytes the heap in use after the last collection before it ended
 */
public record TestResult(
    String name,
    String jvm,
    TestOutcome outcome,
    long millis,
    int jobs,
    long cachedBytes,
    long heapBytes) {
  /** A test that ended before its process started Spark. */
  public static TestResult withoutSpark(String name, TestOutcome outcome, long millis) {
    return new TestResult(name, "", outcome, millis, 0, 0, 0);
  }
}
