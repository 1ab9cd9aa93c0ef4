package dev.stoker.spark.memory;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.core.Bytes.MB;
import static dev.stoker.core.Bytes.formatSize;
import static dev.stoker.core.memory.HeapOverLimitDiagnosis.SPARK_MINIMUM;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import dev.stoker.core.Bytes;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Severity;
import dev.stoker.core.UsageException;
import dev.stoker.core.memory.HeapOverLimitDiagnosis;
import dev.stoker.core.memory.MemoryLimit;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.spark.SparkConf;

/** Checks this JVM's maximum heap size before a context starts. */
public final class HeapSizeChecker {
  private static final long MIN_HEAP_BYTES = 256 * MB;
  private static final long SMALL_HEAP_RESERVED_BYTES = 64 * MB;
  private static final String RESERVED_MEMORY_KEY = "spark.testing.reservedMemory";
  static final String TESTING_MEMORY_KEY = "spark.testing.memory";

  private static final VMOption MAX_HEAP_OPTION =
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("MaxHeapSize");

  /** The messages and checks that this run has already reported. */
  private final Set<String> reportedKeys = new HashSet<>();

  private HeapSizeChecker() {}

  /**
   * Returns the value of {@code -Xmx}. {@link Runtime#maxMemory} is lower under some collectors.
   */
  public static long getMaxHeapBytes() {
    return Long.parseLong(MAX_HEAP_OPTION.getValue());
  }

  public static String getMaxHeapReason() {
    boolean isJvmDefault = MAX_HEAP_OPTION.getOrigin() == VMOption.Origin.ERGONOMIC;
    return System.getProperty(
        RunDirectory.HEAP_REASON, isJvmDefault ? "the JVM's default" : "as the JVM was started");
  }

  /** Throws a {@link UsageException} if Spark cannot run in this heap. */
  public static synchronized void checkHeapSize(
      SparkConf conf, BiConsumer<String, String> setIfAbsent) {

    reportIfHeapsExceedMachineMemory();
    reportIfDriverMemorySettingIgnored(conf);
    boolean isTesting =
        System.getProperty("spark.testing") != null || conf.contains("spark.testing");
    long testingMemoryBytes = conf.getLong(TESTING_MEMORY_KEY, 0);
    if (isTesting) {
      reportOnce(
          KindIds.TESTING_MEMORY,
          "spark.testing is set. Besides dropping the heap check, it makes Spark throw where"
              + " production falls back, as when generated code does not compile.");
    } else if (testingMemoryBytes > getMaxHeapBytes()) {
      reportOnce(
          KindIds.TESTING_MEMORY,
          ("%s is %s, but the heap is %s. Spark then caches and sorts as if it had that much, and"
                  + " runs out of heap where it would have spilled to disk.")
              .formatted(
                  TESTING_MEMORY_KEY,
                  formatSize(testingMemoryBytes),
                  formatSize(getMaxHeapBytes())));
    }
    boolean hasUserOverride =
        isTesting || testingMemoryBytes > 0 || conf.contains(RESERVED_MEMORY_KEY);
    if (Runtime.getRuntime().maxMemory() < SPARK_MINIMUM
        && !hasUserOverride
        && StokerRuntime.getSettings().isEnabled(Setting.SMALL_HEAP)) {
      lowerReservedMemoryOrRejectHeap(setIfAbsent);
    }
  }

  /** Formats a fix that shows how to set a heap of {@code heapBytes} in this run's build tool. */
  public static String formatHeapFix(long heapBytes) {
    return "Use " + TestRun.get().getBuildTool().formatHeapSetting(heapBytes) + ".";
  }

  private static void lowerReservedMemoryOrRejectHeap(BiConsumer<String, String> setIfAbsent) {
    if (getMaxHeapBytes() < MIN_HEAP_BYTES) {
      String message =
          "Spark cannot run in a heap of %s; the least that works is %s."
              .formatted(formatSize(getMaxHeapBytes()), formatSize(MIN_HEAP_BYTES));
      reportOnce(
          Finding.of(KindIds.HEAP_TOO_SMALL, message)
              .severity(Severity.ERROR)
              .fix(formatHeapFix(GB)),
          message);
      throw new UsageException(message + " " + formatHeapFix(GB));
    }
    setIfAbsent.accept(RESERVED_MEMORY_KEY, String.valueOf(SMALL_HEAP_RESERVED_BYTES));
    String message =
        "Stock Spark rejects a heap of %s; it needs %s. Stoker set %s to %s."
            .formatted(
                formatSize(getMaxHeapBytes()),
                formatSize(SPARK_MINIMUM),
                RESERVED_MEMORY_KEY,
                formatSize(SMALL_HEAP_RESERVED_BYTES));
    reportOnce(
        Finding.of(KindIds.HEAP_TOO_SMALL, message)
            .severity(Severity.WARNING)
            .fix(formatHeapFix(GB)),
        message);
  }

  private static void reportIfHeapsExceedMachineMemory() {
    if (markReported("machine")) {
      TestRun run = TestRun.get();
      int workerCount = run.getRunDirectory().getWorkerCount(StokerRuntime.getSettings());
      HeapOverLimitDiagnosis.check(
              MemoryLimit.ofThisMachine(), workerCount, getMaxHeapBytes(), run.getBuildTool())
          .ifPresent(
              excess -> {
                // Printed immediately: an out-of-memory kill may end the run before any report.
                System.err.println("stoker: " + excess.message() + " " + excess.fix());
                reportOnce(
                    Finding.of(KindIds.HEAP_EXCEEDS_CONTAINER, excess.message()).fix(excess.fix()),
                    excess.message());
              });
    }
  }

  private static void reportIfDriverMemorySettingIgnored(SparkConf conf) {
    long requestedBytes = Bytes.parse(conf.get("spark.driver.memory", ""), MB).orElse(0);
    // The JVM rounds the size up to its collector's alignment.
    if (requestedBytes > 0 && Math.abs(requestedBytes - getMaxHeapBytes()) > 32 * MB) {
      String message =
          "spark.driver.memory is %s, but the JVM was already running with a heap of %s."
              .formatted(formatSize(requestedBytes), formatSize(getMaxHeapBytes()));
      if (markReported(message)) {
        StokerRuntime.reportFinding(
            Finding.of(KindIds.DRIVER_MEMORY_IGNORED, message).fix(formatHeapFix(requestedBytes)),
            StokerRuntime.findUserCallSite());
      }
    }
  }

  /** Returns whether this is the first call with {@code key} in this run. */
  private static boolean markReported(String key) {
    return StokerRuntime.getRunState()
        .get(HeapSizeChecker.class, HeapSizeChecker::new)
        .reportedKeys
        .add(key);
  }

  private static void reportOnce(String kind, String message) {
    reportOnce(Finding.of(kind, message), message);
  }

  private static void reportOnce(Finding.Builder finding, String message) {
    if (markReported(message)) {
      StokerRuntime.reportFinding(finding.identity("this JVM"), null);
    }
  }
}
