package dev.stoker.spark.compat;

import org.apache.spark.memory.MemoryManager;

/** The factory and the page size of Spark's {@code UnifiedMemoryManager}. */
public final class UnifiedMemoryManagerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.memory.UnifiedMemoryManager";
  private static final ReflectiveSparkMember APPLY =
      ReflectiveSparkMember.method("apply", 2, CLASS_NAME + "$");
  private static final ReflectiveSparkMember APPLY_WITH_FLAG =
      ReflectiveSparkMember.method("apply", 3, CLASS_NAME + "$").onlyOn("4\\.3");
  private static final ReflectiveSparkMember PAGE_SIZE_BYTES =
      ReflectiveSparkMember.field("pageSizeBytes", CLASS_NAME);

  private UnifiedMemoryManagerAccessor() {}

  /** Calls the overload of the companion object's {@code apply} that takes {@code arguments}. */
  public static MemoryManager create(Object companion, Object[] arguments) {
    return (arguments.length == 2 ? APPLY : APPLY_WITH_FLAG).invoke(companion, arguments);
  }

  public static void setPageSizeBytes(Object manager, long pageSizeBytes) {
    PAGE_SIZE_BYTES.set(manager, pageSizeBytes);
  }
}
