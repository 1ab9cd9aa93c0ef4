package dev.stoker.spark.compat;

import java.util.Map;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockInfo;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.storage.memory.MemoryEntry;
import scala.reflect.ClassTag;

/** The private state of a {@link BlockManager} and of its stores. */
public final class BlockManagerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.storage.BlockManager";
  private static final ReflectiveSparkMember DROP_FROM_MEMORY =
      ReflectiveSparkMember.method("dropFromMemory", 3, CLASS_NAME);
  private static final ReflectiveSparkMember DISK_BLOCK_SIZES =
      ReflectiveSparkMember.field("blockSizes", "org.apache.spark.storage.DiskStore");
  private static final ReflectiveSparkMember MEMORY_ENTRIES =
      ReflectiveSparkMember.field("entries", "org.apache.spark.storage.memory.MemoryStore");
  private static final ReflectiveSparkMember STORAGE_LEVEL =
      ReflectiveSparkMember.field("level", "org.apache.spark.storage.BlockInfo");

  private BlockManagerAccessor() {}

  public static Map<BlockId, Long> getDiskBlockSizes(BlockManager manager) {
    return DISK_BLOCK_SIZES.get(manager.diskStore());
  }

  /** Returns Spark's own map. Synchronize on it while reading it. */
  public static Map<BlockId, MemoryEntry<?>> getMemoryEntries(BlockManager manager) {
    return MEMORY_ENTRIES.get(manager.memoryStore());
  }

  public static void setStorageLevel(BlockInfo info, StorageLevel level) {
    STORAGE_LEVEL.set(info, level);
  }

  /** {@code data} is a {@code Left} of the block's values or a {@code Right} of its bytes. */
  public static void dropFromMemory(
      BlockManager manager, BlockId id, Object data, ClassTag<?> classTag) {
    DROP_FROM_MEMORY.invoke(manager, id, ScalaInterop.toFunction(() -> data), classTag);
  }
}
