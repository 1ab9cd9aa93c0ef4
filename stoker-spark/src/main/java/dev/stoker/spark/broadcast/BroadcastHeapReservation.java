package dev.stoker.spark.broadcast;

import dev.stoker.core.Bytes;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Measures the heap available to large broadcasts. A broadcast holds the lock while it measures and
 * while it builds its relation, so two broadcasts never rely on the same free bytes.
 */
final class BroadcastHeapReservation {
  static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** Reserved for the rest of the JVM, and for fragmentation. */
  private static final long HEADROOM_BYTES = Math.min(MAX_HEAP_BYTES / 16, 512 * Bytes.MB);

  private static final long CLEANER_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Semaphore lock = new Semaphore(1, true);

  /** Free bytes at the last GC, minus the batches added since. Avoids a GC for each batch. */
  private long cachedFreeBytes;

  private BroadcastHeapReservation() {}

  /** One instance serves the whole JVM, since all its contexts share the heap. */
  static BroadcastHeapReservation getInstance() {
    return StokerRuntime.getJvmState()
        .get(BroadcastHeapReservation.class, BroadcastHeapReservation::new);
  }

  void acquireLock() {
    lock.acquireUninterruptibly();
  }

  void releaseLock() {
    lock.release();
  }

  void subtractFreeBytes(long bytes) {
    cachedFreeBytes -= bytes;
  }

  void invalidateFreeBytes() {
    cachedFreeBytes = 0;
  }

  /**
   * Returns the free heap. A result below {@code requiredBytes} is exact, measured after a full GC.
   */
  long measureFreeBytes(long requiredBytes) {
    long freeBytes = Math.max(cachedFreeBytes, getFreeBytesWithoutGc());
    if (freeBytes >= requiredBytes) {
      return freeBytes;
    }
    cachedFreeBytes = measureFreeBytesAfterGc();
    // After a GC, Spark's ContextCleaner asynchronously removes the broadcasts of finished queries.
    long reclaimedBytes = Long.MAX_VALUE;
    while (cachedFreeBytes < requiredBytes && reclaimedBytes > HEADROOM_BYTES / 8) {
      LockSupport.parkNanos(CLEANER_WAIT_NANOS);
      reclaimedBytes = measureFreeBytesAfterGc() - cachedFreeBytes;
      cachedFreeBytes += reclaimedBytes;
    }
    if (cachedFreeBytes < requiredBytes && StokerRuntime.tryFreeUnneededHeap()) {
      cachedFreeBytes = measureFreeBytesAfterGc();
    }
    return cachedFreeBytes;
  }

  /** A nearly full heap may have no contiguous space for a table, though it has enough in total. */
  void releaseHeapIfNearlyFull(long requiredBytes) {
    long minFreeBytes =
        requiredBytes
            + (long) (MAX_HEAP_BYTES * (1 - StokerRuntime.HEAP_PRESSURE_SHARE))
            - HEADROOM_BYTES;
    if (getFreeBytesWithoutGc() < minFreeBytes
        && measureFreeBytesAfterGc() < minFreeBytes
        && StokerRuntime.tryFreeUnneededHeap()) {
      cachedFreeBytes = measureFreeBytesAfterGc();
    }
  }

  private static long getFreeBytesWithoutGc() {
    Runtime runtime = Runtime.getRuntime();
    return Math.max(
        0, MAX_HEAP_BYTES - HEADROOM_BYTES - (runtime.totalMemory() - runtime.freeMemory()));
  }

  private static long measureFreeBytesAfterGc() {
    try {
      // Unlike System.gc(), this also works under -XX:+DisableExplicitGC.
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
    } catch (JMException notHotSpot) {
      System.gc();
    }
    return getFreeBytesWithoutGc();
  }
}
