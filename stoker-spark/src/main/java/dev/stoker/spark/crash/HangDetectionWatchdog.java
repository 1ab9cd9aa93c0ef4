package dev.stoker.spark.crash;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.core.Bytes.formatSize;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.DAGSchedulerAccessor;
import dev.stoker.spark.debug.TestTimeoutMonitor;
import dev.stoker.spark.memory.HeapSizeChecker;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.CacheSpiller;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.DAGScheduler;

/**
 * Polls the heap, the scheduler and the test timeouts from a daemon thread, to detect failures that
 * throw no exception.
 */
public final class HangDetectionWatchdog implements Runnable {
  static final String THREAD_NAME = "stoker-watchdog";

  private static final long POLL_INTERVAL_MILLIS = 250;

  /** The share of the heap, or of the elapsed time, that counts as exhausted. */
  private static final double SATURATED_SHARE = 0.9;

  /** Excludes the "Cycles" beans, which count concurrent work instead of pauses. */
  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
          .filter(collector -> !collector.getName().contains("Cycles"))
          .toList();

  private static final List<String> HEAP_POOLS =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP)
          .map(MemoryPoolMXBean::getName)
          .toList();

  private long lastGcCount;
  private long heapBytesAfterLastGc;

  private final long stockHeapBytes = Long.getLong(RunDirectory.STOCK_HEAP, Long.MAX_VALUE);
  private long nextStockHeapCheckBytes = stockHeapBytes;
  private long windowStartNanos = System.nanoTime();
  private long gcMillisAtWindowStart;
  private long nextPressureCheckNanos = System.nanoTime();
  private final List<Runnable> checks =
      List.of(
          this::spillCachesUnderHeapPressure,
          this::reportAndHaltIfGcThrashing,
          HangDetectionWatchdog::stopContextIfSchedulerThreadDied,
          this::reportIfStockHeapExceeded,
          TestTimeoutMonitor::cancelTimedOutTests);

  private HangDetectionWatchdog() {}

  public static void start() {
    Thread thread = new Thread(null, getInstance(), THREAD_NAME, 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns the used heap after the latest collection, or the current usage if there was none. */
  public static synchronized long getHeapBytesAfterGc() {
    HangDetectionWatchdog watchdog = getInstance();
    long gcCount = COLLECTORS.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    // getLastGcInfo() is slow, and most tests cause no collection.
    if (gcCount != watchdog.lastGcCount) {
      watchdog.lastGcCount = gcCount;
      watchdog.heapBytesAfterLastGc = readHeapBytesAfterLatestGc();
    }
    return watchdog.heapBytesAfterLastGc > 0 ? watchdog.heapBytesAfterLastGc : getUsedHeapBytes();
  }

  private static HangDetectionWatchdog getInstance() {
    return StokerRuntime.getJvmState().get(HangDetectionWatchdog.class, HangDetectionWatchdog::new);
  }

  private static long readHeapBytesAfterLatestGc() {
    GcInfo latest = null;
    for (GarbageCollectorMXBean collector : COLLECTORS) {
      GcInfo info = collector.getLastGcInfo();
      if (info != null && (latest == null || info.getEndTime() > latest.getEndTime())) {
        latest = info;
      }
    }
    long usedBytes = 0;
    for (String pool : HEAP_POOLS) {
      var usage = latest == null ? null : latest.getMemoryUsageAfterGc().get(pool);
      usedBytes += usage == null ? 0 : usage.getUsed();
    }
    return usedBytes;
  }

  @Override
  public void run() {
    while (true) {
      try {
        Thread.sleep(POLL_INTERVAL_MILLIS);
      } catch (InterruptedException e) {
        // A test may interrupt every thread; this one must keep enforcing timeouts.
      }
      for (int i = 0; i < checks.size(); i++) {
        runCheckAndLogFailure(checks.get(i));
      }
    }
  }

  /** A failure affects neither the other checks nor this one's next run. */
  private static void runCheckAndLogFailure(Runnable check) {
    try {
      check.run();
    } catch (OutOfMemoryError e) {
      // The next poll retries the check.
    } catch (Throwable error) {
      try {
        StokerRuntime.logNote(
            "One of Stoker's periodic checks failed, and is retried: "
                + error.getClass().getName());
      } catch (OutOfMemoryError e) {
        // The next failure reports it.
      }
    }
  }

  /** Spills leaked caches if the live heap, after a full collection, exceeds its limit. */
  private void spillCachesUnderHeapPressure() {
    long thresholdBytes =
        (long) (Runtime.getRuntime().maxMemory() * StokerRuntime.HEAP_PRESSURE_SHARE);
    if (getUsedHeapBytes() < thresholdBytes
        || getHeapBytesAfterGc() < thresholdBytes
        || !CacheSpiller.hasSpillableBlocks()) {
      return;
    }
    long startNanos = System.nanoTime();
    if (startNanos - nextPressureCheckNanos >= 0) {
      System.gc();
      boolean spilled = getUsedHeapBytes() >= thresholdBytes && CacheSpiller.spillUnownedBlocks();
      // Collections that spill nothing take at most a tenth of the time.
      long endNanos = System.nanoTime();
      nextPressureCheckNanos = spilled ? endNanos : endNanos + 9 * (endNanos - startNanos);
    }
  }

  /** Measures GC time, which does not grow while a debugger pauses the JVM. */
  private void reportAndHaltIfGcThrashing() {
    long gcMillis = 0;
    for (int i = 0; i < COLLECTORS.size(); i++) {
      gcMillis += COLLECTORS.get(i).getCollectionTime();
    }
    long elapsedMillis = (System.nanoTime() - windowStartNanos) / 1_000_000;
    if (elapsedMillis < 1000) {
      return;
    }
    boolean isHeapFull = getUsedHeapBytes() > Runtime.getRuntime().maxMemory() * SATURATED_SHARE;
    if (!isHeapFull || gcMillis - gcMillisAtWindowStart < elapsedMillis * SATURATED_SHARE) {
      windowStartNanos = System.nanoTime();
      gcMillisAtWindowStart = gcMillis;
    } else if (elapsedMillis
        > StokerRuntime.getSettings().getLong(Setting.GC_THRASHING_SECONDS) * 1000) {
      CrashHandler.reportGcThrashingAndHalt(elapsedMillis / 1000);
      windowStartNanos = System.nanoTime();
      gcMillisAtWindowStart = gcMillis;
    }
  }

  /** An error ends the scheduler's event thread, after which every job blocks forever. */
  private static void stopContextIfSchedulerThreadDied() {
    SparkContext context = TestRun.get().getContext();
    DAGScheduler scheduler = context == null ? null : context.dagScheduler();
    if (context != null && scheduler != null) {
      Thread eventThread = DAGSchedulerAccessor.getEventThread(scheduler);
      if (!eventThread.isAlive() && !context.isStopped()) {
        CrashHandler.stopContextAfterSchedulerExit(context);
      }
    }
  }

  /**
   * Reports a live heap that would not fit stock's default. Measuring it takes a full collection,
   * so each check raises the next threshold.
   */
  private void reportIfStockHeapExceeded() {
    if (getUsedHeapBytes() < nextStockHeapCheckBytes
        || getHeapBytesAfterGc() < nextStockHeapCheckBytes) {
      return;
    }
    System.gc();
    long liveBytes = getUsedHeapBytes();
    nextStockHeapCheckBytes += stockHeapBytes / 4;
    if (liveBytes > stockHeapBytes * SATURATED_SHARE) {
      nextStockHeapCheckBytes = Long.MAX_VALUE;
      String message =
          "The live heap reached %s, and -Xmx is not set: without Stoker the heap is %s."
              .formatted(formatSize(liveBytes), formatSize(stockHeapBytes));
      String fix = HeapSizeChecker.formatHeapFix((liveBytes * 3 / 2 / GB + 1) * GB);
      StokerRuntime.reportFinding(
          Finding.of(KindIds.HEAP_UNSET, message).fix(fix).identity("this JVM"), null);
    }
  }

  private static long getUsedHeapBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
