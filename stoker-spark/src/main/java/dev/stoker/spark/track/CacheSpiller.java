package dev.stoker.spark.track;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.BlockManagerAccessor;
import dev.stoker.spark.plan.SupersededCaches;
import dev.stoker.spark.run.StokerRuntime;
import java.io.File;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockInfo;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.storage.memory.DeserializedMemoryEntry;
import org.apache.spark.storage.memory.MemoryEntry;
import org.apache.spark.storage.memory.SerializedMemoryEntry;
import scala.Option;
import scala.util.Left;
import scala.util.Right;

/**
 * Spills to disk the cached blocks that no open scope owns, or that a cut loop has superseded. Call
 * it only under heap pressure.
 */
public final class CacheSpiller {
  /** Spilling less than this share of the heap relieves nothing. */
  private static final double MIN_HEAP_SHARE = 0.01;

  /** Element types that are known to be equal after serialization. A user's class may not be. */
  private static final Set<Class<?>> LOSSLESS_TYPES =
      Set.of(
          DefaultCachedBatch.class,
          byte[].class,
          String.class,
          Boolean.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  private CacheSpiller() {}

  /** Whether {@link #spillUnownedBlocks} could free a useful share of the heap. */
  public static boolean hasSpillableBlocks() {
    return !findSpillableBlocks().isEmpty();
  }

  /** Returns whether any block left the heap. */
  public static synchronized boolean spillUnownedBlocks() {
    BlockManager manager = BlockSizeReader.findBlockManager();
    if (manager == null) {
      return false;
    }
    long freeDiskBytes = getFreeDiskBytes(manager);
    long budget =
        SpillBudget.getAvailableBytes(freeDiskBytes, BlockSizeReader.getCachedDiskBytes());
    boolean spilled = false;
    for (Map.Entry<BlockId, MemoryEntry<?>> block : findSpillableBlocks().entrySet()) {
      long size = block.getValue().size();
      if (size <= budget && spillBlock(manager, block.getKey(), block.getValue())) {
        budget -= size;
        spilled = true;
      }
    }
    return spilled;
  }

  private static Map<BlockId, MemoryEntry<?>> findSpillableBlocks() {
    if (!StokerRuntime.getSettings().isEnabled(Setting.SPILL_LEAKS)) {
      return Map.of();
    }
    Set<Integer> ownedRddIds = new HashSet<>();
    for (ResourceRegistry.Registration registration :
        ResourceRegistry.getInstance().getLiveCachesOfOpenScopes()) {
      ((TrackedCache) registration.resource()).getRddId().ifPresent(ownedRddIds::add);
    }
    ownedRddIds.removeAll(SupersededCaches.getRddIds());
    Map<BlockId, MemoryEntry<?>> blocks = BlockSizeReader.getRddBlocksInMemory();
    blocks.keySet().removeIf(id -> ownedRddIds.contains(((RDDBlockId) id).rddId()));
    blocks.values().removeIf(entry -> !isLosslesslySerializable(entry));
    long bytes = blocks.values().stream().mapToLong(MemoryEntry::size).sum();
    return bytes > Runtime.getRuntime().maxMemory() * MIN_HEAP_SHARE ? blocks : Map.of();
  }

  private static boolean isLosslesslySerializable(MemoryEntry<?> entry) {
    if (!(entry instanceof DeserializedMemoryEntry<?> deserialized)) {
      return entry.memoryMode() == MemoryMode.ON_HEAP;
    }
    return !(deserialized.value() instanceof Object[] elements)
        || Arrays.stream(elements)
            .allMatch(element -> element == null || LOSSLESS_TYPES.contains(element.getClass()));
  }

  private static long getFreeDiskBytes(BlockManager manager) {
    return Arrays.stream(manager.diskBlockManager().localDirs())
        .mapToLong(File::getUsableSpace)
        .min()
        .orElse(0);
  }

  private static boolean spillBlock(BlockManager manager, BlockId id, MemoryEntry<?> entry) {
    // A block that a task is reading stays on the heap.
    Option<BlockInfo> locked = manager.blockInfoManager().lockForWriting(id, false);
    if (locked.isEmpty()) {
      return false;
    }
    BlockInfo info = locked.get();
    StorageLevel originalLevel = info.level();
    try {
      if (!manager.memoryStore().contains(id)) {
        return false;
      }
      Object data =
          entry instanceof DeserializedMemoryEntry<?> deserialized
              ? new Left<>(deserialized.value())
              : new Right<>(((SerializedMemoryEntry<?>) entry).buffer());
      // At its original level, the next read would load it again, and MEMORY_ONLY would drop it.
      BlockManagerAccessor.setStorageLevel(info, StorageLevel.DISK_ONLY());
      BlockManagerAccessor.dropFromMemory(manager, id, data, entry.classTag());
      return true;
    } catch (Exception writeFailure) {
      BlockManagerAccessor.setStorageLevel(info, originalLevel);
      return false;
    } finally {
      manager.blockInfoManager().unlock(id, Option.empty());
    }
  }
}
