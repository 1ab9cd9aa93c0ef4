package dev.stoker.core.memory;

import static dev.stoker.core.Bytes.MB;
import static dev.stoker.core.Bytes.formatSize;

import dev.stoker.core.BuildTool;
import java.util.Optional;

/**
 * Heaps that the memory limit cannot hold: the message and fix of {@code heap-exceeds-container}.
 *
 * @param fittingHeap a heap size that fits with {@code fittingWorkers}
 * @param fittingWorkers 0 if no configuration fits, so that the limit must be raised
 */
public record HeapOverLimitDiagnosis(
    String message, String fix, long fittingHeap, int fittingWorkers) {
  /** The minimum heap with which stock Spark starts. */
  public static final long SPARK_MINIMUM = 450 * MB;

  /** {@link #SPARK_MINIMUM}, rounded up for use in a fix. */
  public static final long SMALLEST_HEAP = 512 * MB;

  /** Empty when {@code workers} JVMs can all fill a heap of this size within the limit. */
  public static Optional<HeapOverLimitDiagnosis> check(
      MemoryLimit limit, int workers, long heapBytes, BuildTool tool) {
    int jvmCount = Math.max(1, workers);
    NonHeapMemoryEstimate minimum = NonHeapMemoryEstimate.minimum(tool);
    long requiredBytes = minimum.computeTotalBytes(jvmCount, heapBytes);
    if (requiredBytes <= limit.bytes()) {
      return Optional.empty();
    }
    String message =
        (jvmCount == 1
                ? "A heap of " + formatSize(heapBytes)
                : jvmCount + " heaps of " + formatSize(heapBytes))
            + ", native memory and "
            + HeapSizeDecision.getRunnerName(tool)
            + " need at least "
            + formatSize(requiredBytes)
            + ", more than the "
            + limit.description()
            + ". When the heap fills, the system may kill a JVM with no Java error (exit status 137).";

    long minHeap = Math.min(heapBytes, SMALLEST_HEAP);
    int fittingJvmCount = jvmCount;
    while (fittingJvmCount > 0
        && minimum.computeTotalBytes(fittingJvmCount, minHeap) > limit.bytes()) {
      fittingJvmCount--;
    }
    if (fittingJvmCount == 0) {
      String fix =
          "Give the run at least "
              + formatSize(minimum.computeTotalBytes(1, minHeap))
              + " of memory";
      fix += heapBytes > minHeap ? ", and use " + tool.formatHeapSetting(minHeap) : "";
      fix += jvmCount > 1 ? ", with " + formatWorkersSetting(tool, 1) : "";
      return Optional.of(new HeapOverLimitDiagnosis(message, fix + ".", minHeap, 0));
    }
    long maxHeap =
        NonHeapMemoryEstimate.estimateWithHeadroom(tool)
            .computeMaxHeap(limit.bytes(), fittingJvmCount);
    long fittingHeap = Math.max(minHeap, Math.min(heapBytes, maxHeap));
    String fix =
        (fittingHeap < heapBytes ? tool.formatHeapSetting(fittingHeap) : "")
            + (fittingHeap < heapBytes && fittingJvmCount < jvmCount ? ", and " : "")
            + (fittingJvmCount < jvmCount ? formatWorkersSetting(tool, fittingJvmCount) : "");
    return Optional.of(
        new HeapOverLimitDiagnosis(message, "Use " + fix + ".", fittingHeap, fittingJvmCount));
  }

  private static String formatWorkersSetting(BuildTool tool, int workers) {
    return switch (tool) {
      case MAVEN -> "<forkCount>" + workers + "</forkCount> without -T";
      case GRADLE -> "--max-workers=" + workers;
      case SBT -> "Tags.limit(Tags.ForkedTestGroup, " + workers + ")";
      case PYTEST -> "-n " + workers;
      case UNKNOWN -> "at most " + workers + " at a time";
    };
  }
}
