package dev.stoker.spark.broadcast;

import dev.stoker.core.Bytes;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the batches of one broadcast, and rejects the broadcast as soon as it cannot fit. It uses
 * size estimates while the rows are collected, and measures the heap while Spark builds the
 * relation.
 */
final class BroadcastMemoryTracker {
  /** Smaller broadcasts skip the heap check, since a shuffle would need more heap than they do. */
  private static final long MIN_CHECKED_BYTES = 4 * Bytes.MB;

  private final BroadcastMode mode;
  private final Map<Integer, List<byte[]>> batchesByPartition = new TreeMap<>();
  private final Deque<byte[]> pendingBatches = new ArrayDeque<>();
  private long rowCount;
  private long rowBytes;
  private long compressedBytes;
  private long executorHeapBytes = Long.MAX_VALUE;
  private @Nullable BroadcastRelationSizeEstimator sizeModel;
  private boolean isLarge;
  private boolean isBuilding;
  private boolean isFinished;
  private volatile @Nullable BroadcastRejection rejection;

  BroadcastMemoryTracker(BroadcastMode mode) {
    this.mode = mode;
  }

  @Nullable BroadcastRejection getRejection() {
    return rejection;
  }

  synchronized void setExecutorHeapBytes(long heapBytes) {
    executorHeapBytes = heapBytes;
  }

  /** Adds {@code batch} to the totals, and returns whether the broadcast can still fit. */
  synchronized boolean tryAddBatchToTotals(byte[] batch) {
    if (rejection != null || isFinished) {
      return false;
    }
    updateTotals(batch, 1);
    long limitBytes = StokerRuntime.getSettings().getLong(Setting.BROADCAST_LIMIT);
    if (limitBytes > 0 && estimatePeakBytes() > limitBytes) {
      recordRejectionAndDropBatches(
          estimatePeakBytes(),
          Setting.BROADCAST_LIMIT.key() + " allows " + Bytes.formatSize(limitBytes));
    } else if (rowBytes + 16 * rowCount >= MIN_CHECKED_BYTES) {
      rejectUnlessBroadcastFitsHeaps(batch.length);
    }
    return rejection == null;
  }

  /** Subtracts a batch of a failed task from the totals. */
  synchronized void subtractBatchFromTotals(byte[] batch) {
    updateTotals(batch, -1);
  }

  /**
   * Stores a partition's batches. Returns false if another task attempt did so first, or if the
   * broadcast is rejected or finished.
   */
  synchronized boolean tryStorePartitionBatches(int partitionIndex, List<byte[]> batches) {
    return rejection == null
        && !isFinished
        && batchesByPartition.putIfAbsent(partitionIndex, batches) == null;
  }

  synchronized void rejectOversizedResult(long bytesInTransit) {
    recordRejectionAndDropBatches(
        Math.max(estimatePeakBytes(), bytesInTransit),
        "one of its partitions was too large to send");
  }

  /**
   * Returns all batches in partition order. A large broadcast first waits for the heap lock, and
   * throws {@link CancellationException} if the relation cannot fit.
   */
  synchronized Deque<byte[]> takeBatchesForRelationBuild() {
    throwIfRejected();
    batchesByPartition.values().forEach(pendingBatches::addAll);
    batchesByPartition.clear();
    if (isLarge) {
      BroadcastHeapReservation heap = BroadcastHeapReservation.getInstance();
      heap.acquireLock();
      isBuilding = true;
      heap.releaseHeapIfNearlyFull(estimatePeakBytes() - compressedBytes);
      requireFreeHeapOrThrow(estimatePeakBytes() - compressedBytes, compressedBytes);
    }
    return pendingBatches;
  }

  /** Detects usage that the lower bound omits, such as long keys, before the heap is full. */
  synchronized void requireFreeHeapForNextBatch(boolean isLastBatch) {
    if (isBuilding) {
      long pageBytes =
          getSizeModel() == BroadcastRelationSizeEstimator.BYTES_MAP
              ? SparkEnv.get().memoryManager().pageSizeBytes()
              : 0;
      long batchBytes = pageBytes + (isLastBatch ? estimateSerializedBytes() : Bytes.MB);
      requireFreeHeapOrThrow(batchBytes, getSizeModel().estimateFinalBytes(rowCount, rowBytes));
    }
  }

  /** Releases the batches and the heap lock. {@code failure} is null if the broadcast succeeded. */
  synchronized void releaseBatchesAndHeapLock(@Nullable Throwable failure) {
    isFinished = true;
    batchesByPartition.clear();
    pendingBatches.clear();
    if (isBuilding) {
      isBuilding = false;
      BroadcastHeapReservation heap = BroadcastHeapReservation.getInstance();
      heap.invalidateFreeBytes();
      heap.releaseLock();
      if (isOutOfMemory(failure)) {
        recordRejectionAndDropBatches(
            estimatePeakBytes(),
            "the "
                + Bytes.formatSize(BroadcastHeapReservation.MAX_HEAP_BYTES)
                + " heap ran out while Spark built it");
      }
    }
  }

  private void updateTotals(byte[] batch, int sign) {
    rowCount += (long) sign * RowBatchCodec.getRowCount(batch);
    rowBytes += sign * RowBatchCodec.getRowBytes(batch);
    compressedBytes += (long) sign * batch.length;
  }

  /** The larger of two peaks: building the relation, and serializing it into blocks. */
  private long estimatePeakBytes() {
    return Math.max(
        compressedBytes + getSizeModel().estimateBuildPeakBytes(rowCount, rowBytes),
        estimateSerializationPeakBytes());
  }

  private long estimateSerializationPeakBytes() {
    return getSizeModel().estimateFinalBytes(rowCount, rowBytes) + estimateSerializedBytes();
  }

  private long estimateSerializedBytes() {
    return SparkEnv.get().conf().getBoolean("spark.broadcast.compress", true)
        ? compressedBytes
        : rowBytes;
  }

  private BroadcastRelationSizeEstimator getSizeModel() {
    if (sizeModel == null) {
      sizeModel = BroadcastRelationSizeEstimator.forMode(mode);
    }
    return sizeModel;
  }

  private void rejectUnlessBroadcastFitsHeaps(long addedBytes) {
    // An executor deserializes the relation at its exact size.
    long bytesOnExecutor = rowBytes + 16 * rowCount + estimateSerializedBytes();
    if (bytesOnExecutor > executorHeapBytes / 4 * 3) {
      recordRejectionAndDropBatches(
          bytesOnExecutor,
          "an executor has " + Bytes.formatSize(executorHeapBytes) + " of heap in total");
      return;
    }
    BroadcastHeapReservation heap = BroadcastHeapReservation.getInstance();
    heap.acquireLock();
    try {
      if (!isLarge) {
        isLarge = true;
        heap.invalidateFreeBytes();
      }
      heap.subtractFreeBytes(addedBytes);
      rejectUnlessHeapIsFree(estimatePeakBytes() - compressedBytes, compressedBytes);
    } finally {
      heap.releaseLock();
    }
  }

  private void requireFreeHeapOrThrow(long additionalBytes, long retainedBytes) {
    BroadcastHeapReservation.getInstance().invalidateFreeBytes();
    rejectUnlessHeapIsFree(additionalBytes, retainedBytes);
    throwIfRejected();
  }

  private void rejectUnlessHeapIsFree(long additionalBytes, long retainedBytes) {
    long freeBytes = BroadcastHeapReservation.getInstance().measureFreeBytes(additionalBytes);
    if (freeBytes < additionalBytes) {
      recordRejectionAndDropBatches(
          retainedBytes + additionalBytes,
          "only %s of the %s heap was available after a full GC"
              .formatted(
                  Bytes.formatSize(retainedBytes + freeBytes),
                  Bytes.formatSize(BroadcastHeapReservation.MAX_HEAP_BYTES)));
    }
  }

  private void recordRejectionAndDropBatches(long requiredBytes, String reason) {
    if (rejection == null) {
      rejection = new BroadcastRejection(rowCount, rowBytes, requiredBytes, reason);
      batchesByPartition.clear();
    }
  }

  private void throwIfRejected() {
    if (rejection != null) {
      throw new CancellationException("The broadcast does not fit the heap.");
    }
  }

  /** Spark wraps the error in its own exceptions, and does not always keep it as the cause. */
  private static boolean isOutOfMemory(@Nullable Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError
          || String.valueOf(cause.getMessage()).contains("memory to build")) {
        return true;
      }
    }
    return false;
  }
}
