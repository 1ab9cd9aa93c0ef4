package dev.stoker.spark.broadcast;

import dev.stoker.spark.run.StokerRuntime;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction2;

/**
 * Encodes one partition of a broadcast as batches.
 *
 * <p>In the driver's JVM it passes each batch directly to the tracker, because Spark copies a task
 * result several times, and an {@code OutOfMemoryError} during those copies terminates the JVM. On
 * an executor it returns the batches, or null if they exceed {@code maxResultBytes} or the heap.
 */
final class CollectBatchesTask
    extends AbstractFunction2<TaskContext, Iterator<InternalRow>, @Nullable Object>
    implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1;

  /** The trackers of running collect jobs. It is always empty on an executor. */
  private static final class TrackerRegistry {
    final Map<UUID, BroadcastMemoryTracker> trackersByTaskId = new ConcurrentHashMap<>();
  }

  private final UUID id = UUID.randomUUID();
  private final long maxResultBytes;

  /** If {@code tracker} is null, tasks in the driver's JVM also return their batches. */
  CollectBatchesTask(@Nullable BroadcastMemoryTracker tracker, long maxResultBytes) {
    this.maxResultBytes = maxResultBytes;
    if (tracker != null) {
      getTrackers().put(id, tracker);
    }
  }

  @Override
  public @Nullable Object apply(TaskContext task, Iterator<InternalRow> rows) {
    BroadcastMemoryTracker tracker = getTrackers().get(id);
    return tracker == null
        ? encodeTaskResult(rows)
        : encodeRowsIntoTracker(rows, tracker, task.partitionId());
  }

  private static boolean encodeRowsIntoTracker(
      Iterator<InternalRow> rows, BroadcastMemoryTracker tracker, int partitionIndex) {
    RowBatchCodec codec = new RowBatchCodec();
    List<byte[]> batches = new ArrayList<>();
    boolean delivered = false;
    try {
      while (tracker.getRejection() == null && rows.hasNext()) {
        byte[] batch = codec.encodeNextBatch(rows);
        if (tracker.tryAddBatchToTotals(batch)) {
          batches.add(batch);
        }
      }
      delivered = tracker.tryStorePartitionBatches(partitionIndex, batches);
      return delivered;
    } finally {
      if (!delivered) {
        batches.forEach(tracker::subtractBatchFromTotals);
      }
    }
  }

  private byte @Nullable [][] encodeTaskResult(Iterator<InternalRow> rows) {
    RowBatchCodec codec = new RowBatchCodec();
    List<byte[]> batches = new ArrayList<>();
    long compressedBytes = 0;
    long rowBytes = 0;
    while (rows.hasNext()) {
      byte[] batch = codec.encodeNextBatch(rows);
      batches.add(batch);
      compressedBytes += batch.length;
      rowBytes += RowBatchCodec.getRowBytes(batch);
      if (compressedBytes > maxResultBytes || rowBytes > Runtime.getRuntime().maxMemory()) {
        return null;
      }
    }
    return batches.toArray(new byte[0][]);
  }

  @Override
  public void close() {
    getTrackers().remove(id);
  }

  private static Map<UUID, BroadcastMemoryTracker> getTrackers() {
    return StokerRuntime.getContextState()
        .get(TrackerRegistry.class, TrackerRegistry::new)
        .trackersByTaskId;
  }
}
