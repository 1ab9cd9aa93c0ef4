package dev.stoker.spark.track;

import dev.stoker.core.Bytes;
import dev.stoker.spark.compat.BlockManagerAccessor;
import dev.stoker.spark.compat.RDDAccessor;
import dev.stoker.spark.run.TestRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BlockStatus;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.memory.MemoryEntry;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Reads block sizes directly from the driver's block manager, since listener events arrive late.
 */
public final class BlockSizeReader {
  private static final int MAX_LISTED_CACHES = 5;

  private BlockSizeReader() {}

  public static long getCachedHeapBytes() {
    return getRddBlocksInMemory().values().stream().mapToLong(MemoryEntry::size).sum();
  }

  static long getCachedDiskBytes() {
    BlockManager manager = findBlockManager();
    if (manager == null) {
      return 0;
    }
    Map<BlockId, Long> sizes = BlockManagerAccessor.getDiskBlockSizes(manager);
    return sizes.entrySet().stream()
        .filter(block -> block.getKey().isRDD())
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  /** Describes the largest caches of open scopes, then the totals. */
  public static List<String> describeCacheAndBroadcastHeapUsage() {
    List<String> lines = new ArrayList<>();
    ResourceRegistry.getInstance().getLiveCachesOfOpenScopes().stream()
        .map(
            registration ->
                Map.entry(registration, ((TrackedCache) registration.resource()).getSizeBytes()))
        .filter(cache -> cache.getValue() > 0)
        .sorted(Comparator.comparingLong(cache -> -cache.getValue()))
        .limit(MAX_LISTED_CACHES)
        .forEach(cache -> lines.add(describeCache(cache.getKey(), cache.getValue())));
    long broadcastBytes =
        getBlocksInMemory(false).values().stream().mapToLong(MemoryEntry::size).sum();
    lines.add(
        "On the heap: caches %s, broadcasts %s"
            .formatted(Bytes.formatSize(getCachedHeapBytes()), Bytes.formatSize(broadcastBytes)));
    return lines;
  }

  static @Nullable BlockManager findBlockManager() {
    SparkContext context = TestRun.get().getContext();
    return context == null ? null : context.env().blockManager();
  }

  static Map<BlockId, MemoryEntry<?>> getRddBlocksInMemory() {
    return getBlocksInMemory(true);
  }

  /** Returns either the RDD blocks in memory, or all others. */
  private static Map<BlockId, MemoryEntry<?>> getBlocksInMemory(boolean isRddBlock) {
    Map<BlockId, MemoryEntry<?>> blocks = new HashMap<>();
    BlockManager manager = findBlockManager();
    if (manager != null) {
      Map<BlockId, MemoryEntry<?>> entries = BlockManagerAccessor.getMemoryEntries(manager);
      synchronized (entries) {
        entries.forEach(
            (id, entry) -> {
              if (id instanceof RDDBlockId == isRddBlock) {
                blocks.put(id, entry);
              }
            });
      }
    }
    return blocks;
  }

  /** Returns the size of the RDD's blocks in memory or on disk. */
  static long getRddBytes(int rddId) {
    SparkContext context = TestRun.get().getContext();
    Option<RDD<?>> rdd = context == null ? Option.empty() : context.persistentRdds().get(rddId);
    int partitionCount = rdd.isEmpty() ? 0 : RDDAccessor.getComputedPartitionCount(rdd.get());
    long bytes = 0;
    for (int i = 0; context != null && i < partitionCount; i++) {
      Option<BlockStatus> status = context.env().blockManager().getStatus(new RDDBlockId(rddId, i));
      bytes += status.isEmpty() ? 0 : Math.max(status.get().memSize(), status.get().diskSize());
    }
    return bytes;
  }

  private static String describeCache(ResourceRegistry.Registration cache, long bytes) {
    String locationSuffix = cache.site() == null ? "" : " at " + cache.site().location();
    return "Cached by " + cache.owner().name() + ": " + Bytes.formatSize(bytes) + locationSuffix;
  }
}
