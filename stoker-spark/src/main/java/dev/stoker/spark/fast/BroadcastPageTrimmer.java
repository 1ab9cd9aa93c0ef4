package dev.stoker.spark.fast;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.HashedRelationAccessor;
import dev.stoker.spark.compat.HashedRelationAccessor.LastPage;
import dev.stoker.spark.run.EnabledBy;
import java.util.Arrays;
import org.apache.spark.unsafe.memory.MemoryAllocator;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.jspecify.annotations.Nullable;

/**
 * A broadcast hash table of ten rows holds a whole memory page, of 16 to 64 MB. Once the table is
 * complete, this moves its rows to an array of their own size and returns the large array to
 * Spark's pool. The page keeps its nominal size, which metrics report and AQE plans with.
 */
@EnabledBy(Setting.BROADCAST_PAGES)
final class BroadcastPageTrimmer {
  private static final String JOINS = "org.apache.spark.sql.execution.joins.";

  /** A page that is fuller than this is not worth copying. */
  private static final double MAX_USED_SHARE = 0.25;

  private BroadcastPageTrimmer() {}

  @Hook(
      type = JOINS + "HashedRelationBroadcastMode",
      after = "transform",
      descriptor = "\\(Lscala/collection/Iterator;Lscala/Option;\\)L[^;]*/HashedRelation;")
  static void trimAfterBuild(Call call) {
    trimLastPage(call.result());
  }

  @Hook(
      type = {JOINS + "UnsafeHashedRelation", JOINS + "LongToUnsafeRowMap"},
      after = "read",
      descriptor = "\\(Lscala/Function0;.*")
  static void trimAfterDeserialization(Call call) {
    if (call.getError() == null) {
      trimLastPage(call.getTarget());
    }
  }

  /** The pool is keyed by the nominal size, so a trimmed array must never enter it. */
  @AlwaysEnabled
  @Hook(type = "org.apache.spark.unsafe.memory.HeapMemoryAllocator", before = "free")
  static void freeTrimmedPageWithoutPooling(Call call) {
    MemoryBlock page = call.getArgument(0);
    if (page.getBaseObject() instanceof long[] words
        && (long) words.length * Long.BYTES < page.size()) {
      page.pageNumber = MemoryBlock.FREED_IN_ALLOCATOR_PAGE_NUMBER;
      page.setObjAndOffset(null, 0);
      call.setResult(null);
    }
  }

  private static void trimLastPage(@Nullable Object relation) {
    LastPage last = HashedRelationAccessor.findLastPage(relation);
    if (relation == null
        || last == null
        || !(last.page().getBaseObject() instanceof long[] words)) {
      return;
    }
    MemoryBlock page = last.page();
    int usedWords = (int) (last.usedBytes() / Long.BYTES) + 1;
    if (usedWords < MAX_USED_SHARE * words.length) {
      page.setObjAndOffset(Arrays.copyOf(words, usedWords), page.getBaseOffset());
      HashedRelationAccessor.clearLastLookup(relation);
      MemoryAllocator.HEAP.free(new MemoryBlock(words, page.getBaseOffset(), page.size()));
    }
  }
}
