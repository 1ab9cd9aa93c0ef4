package dev.stoker.spark.track;

import dev.stoker.core.Bytes;

/** How much disk space spilled caches may take, so that later shuffles and writes still fit. */
final class SpillBudget {
  static final long MIN_FREE_BYTES = Bytes.GB;

  private SpillBudget() {}

  /**
   * The bytes that may still be spilled. Caches never take more than half of the space that would
   * be free without them, and never the last {@link #MIN_FREE_BYTES}.
   */
  static long getAvailableBytes(long freeBytes, long cachedOnDiskBytes) {
    return Math.max(0, Math.min((freeBytes - cachedOnDiskBytes) / 2, freeBytes - MIN_FREE_BYTES));
  }
}
