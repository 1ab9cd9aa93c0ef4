package dev.stoker.core.memory;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.core.Bytes.MB;
import static dev.stoker.core.Bytes.formatSize;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Setting;
import java.util.ArrayList;
import java.util.List;

/**
 * The heap for each test JVM where the user set none.
 *
 * @param bytes never less than stock; equal to it if the limit allows no more
 * @param reason how the size was computed, as one line for the report's header
 */
public record HeapSizeDecision(long bytes, String reason) {
  /** A larger heap only delays collection, and hides a leak that fails on a smaller CI machine. */
  static final long MAX_HEAP = 4 * GB;

  /** The default heap of a test JVM without Stoker. For sbt, that of a fork. */
  public static long getDefaultHeapBytes(MemoryLimit limit, BuildTool tool) {
    return switch (tool) {
      case PYTEST -> GB;
      case GRADLE -> 512 * MB;
      case MAVEN, SBT, UNKNOWN -> limit.bytes() / 4;
    };
  }

  /** Shares the limit among the {@code workers} test JVMs that run at once. */
  public static HeapSizeDecision choose(
      MemoryLimit limit, int workers, long stockHeapBytes, BuildTool tool) {
    int jvmCount = Math.max(1, workers);
    NonHeapMemoryEstimate nonHeap = NonHeapMemoryEstimate.estimateWithHeadroom(tool);
    // A container's limit is for the run alone. A machine also runs an OS, an editor and a browser.
    long otherProcessBytes = limit.source() == MemoryLimit.Source.MACHINE ? limit.bytes() / 4 : 0;
    long availableHeap = nonHeap.computeMaxHeap(limit.bytes() - otherProcessBytes, jvmCount);

    List<String> reserved = new ArrayList<>();
    if (otherProcessBytes > 0) {
      reserved.add(formatSize(otherProcessBytes) + " for other processes");
    }
    reserved.add(formatSize(nonHeap.runnerBytes()) + " for " + getRunnerName(tool));
    if (nonHeap.pythonBytes() > 0) {
      reserved.add(formatSize(nonHeap.pythonBytes()) + " per JVM for Python");
    }
    String calculation =
        "; the "
            + limit.description()
            + (availableHeap > 0
                ? " allows a heap of " + formatSize(availableHeap)
                : " allows no heap")
            + (jvmCount > 1 ? " for each of " + jvmCount + " test JVMs" : "")
            + " after reserving "
            + String.join(", ", reserved)
            + " and "
            + formatSize(nonHeap.computeNativeBytes(availableHeap))
            + " per JVM for native memory";

    String key = Setting.SIZE_HEAP.key();
    long heap = Math.min(availableHeap, MAX_HEAP);
    if (heap <= stockHeapBytes) {
      String maximum = availableHeap > MAX_HEAP ? " past " + formatSize(MAX_HEAP) : "";
      return new HeapSizeDecision(
          stockHeapBytes, "the default, which " + key + " does not raise" + maximum + calculation);
    }
    String origin = availableHeap > MAX_HEAP ? "the maximum of " : "chosen by ";
    return new HeapSizeDecision(heap, origin + key + calculation);
  }

  static String getRunnerName(BuildTool tool) {
    return tool == BuildTool.UNKNOWN ? "the test runner" : tool.toString();
  }
}
