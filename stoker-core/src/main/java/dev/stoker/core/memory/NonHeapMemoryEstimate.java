package dev.stoker.core.memory;

import static dev.stoker.core.Bytes.MB;

import dev.stoker.core.BuildTool;

/**
 * The memory that a run uses in addition to its heaps.
 *
 * @param runnerBytes the build tool, or pytest's controller
 * @param pythonBytes for each worker, its interpreter and UDF processes
 * @param nativeBaseBytes for each JVM, its classes, compiled code, stacks and direct buffers
 * @param collectorPercent the size of the garbage collector's tables, in percent of the heap
 */
record NonHeapMemoryEstimate(
    long runnerBytes, long pythonBytes, long nativeBaseBytes, int collectorPercent) {
  private static final long HEAP_ALIGNMENT = 64 * MB;

  /** The lower bound. A JVM whose heap does not fit in addition is killed when the heap fills. */
  static NonHeapMemoryEstimate minimum(BuildTool tool) {
    long runnerBytes =
        switch (tool) {
          case MAVEN -> 256 * MB;
          case GRADLE -> 384 * MB;
          case SBT -> 512 * MB;
          case PYTEST, UNKNOWN -> 64 * MB;
        };
    return new NonHeapMemoryEstimate(
        runnerBytes, tool == BuildTool.PYTEST ? 192 * MB : 0, 256 * MB, 5);
  }

  /** The amounts that Stoker reserves when it chooses the heap size. */
  static NonHeapMemoryEstimate estimateWithHeadroom(BuildTool tool) {
    NonHeapMemoryEstimate minimum = minimum(tool);
    return new NonHeapMemoryEstimate(
        2 * minimum.runnerBytes,
        2 * minimum.pythonBytes,
        2 * minimum.nativeBaseBytes,
        2 * minimum.collectorPercent);
  }

  long computeNativeBytes(long heapBytes) {
    return nativeBaseBytes + heapBytes / 100 * collectorPercent;
  }

  /** In floating point, since {@code heapBytes} is user input and could overflow. */
  long computeTotalBytes(int workers, long heapBytes) {
    return (long)
        (runnerBytes
            + workers * ((double) heapBytes + computeNativeBytes(heapBytes) + pythonBytes));
  }

  /** The largest aligned heap with which the run stays within {@code limitBytes}, or 0. */
  long computeMaxHeap(long limitBytes, int workers) {
    long bytesPerJvm = (limitBytes - runnerBytes) / workers - pythonBytes - nativeBaseBytes;
    return Math.max(
        0, bytesPerJvm / (100 + collectorPercent) * 100 / HEAP_ALIGNMENT * HEAP_ALIGNMENT);
  }
}
