package dev.stoker.spark.memory;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.memory.HeapOverLimitDiagnosis;
import dev.stoker.spark.compat.UnifiedMemoryManagerAccessor;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.memory.MemoryManager;

/**
 * Keeps stock's memory page size in a heap that Stoker raised. Spark derives the page size from the
 * heap, and a broadcast's reported size, which AQE plans with, includes at least one page.
 */
final class PageSizePreservationHooks {
  private PageSizePreservationHooks() {}

  @Hook(type = "org.apache.spark.memory.UnifiedMemoryManager$", after = "apply")
  static void applyStockHeapPageSize(Call call) {
    SparkConf conf = call.getArgument(0);
    long stockHeapBytes = Long.getLong(RunDirectory.STOCK_HEAP, 0);
    Object manager = call.result();
    // spark.testing.memory overrides the heap size. This also skips the recursive call below.
    boolean isSizedByHeap = !conf.contains(HeapSizeChecker.TESTING_MEMORY_KEY);
    if (manager != null
        && isSizedByHeap
        && stockHeapBytes >= HeapOverLimitDiagnosis.SPARK_MINIMUM) {
      Object[] args =
          IntStream.range(0, call.getArgumentCount()).mapToObj(call::getArgument).toArray();
      args[0] =
          conf.clone().set(HeapSizeChecker.TESTING_MEMORY_KEY, String.valueOf(stockHeapBytes));
      MemoryManager stockManager = UnifiedMemoryManagerAccessor.create(call.getTarget(), args);
      UnifiedMemoryManagerAccessor.setPageSizeBytes(manager, stockManager.pageSizeBytes());
    }
  }
}
