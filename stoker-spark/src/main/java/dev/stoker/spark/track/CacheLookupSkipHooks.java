package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CacheManagerAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.CachedData;
import scala.Option;

/**
 * Skips cache lookups whose plan hash matches no cached plan. Spark compares each node of each
 * query with every cached plan, so leaked caches would slow all later tests.
 */
@EnabledBy(Setting.CACHE_LOOKUP)
final class CacheLookupSkipHooks {
  private static final int MAX_UNINDEXED_ENTRIES = 32;

  private WeakReference<Object> indexedEntries = new WeakReference<>(null);
  private SoftReference<IdentityHashMap<CachedData, Integer>> hashByEntry =
      new SoftReference<>(null);
  private Set<Integer> hashes = Set.of();

  private CacheLookupSkipHooks() {}

  @Hook(
      type = "org.apache.spark.sql.execution.CacheManager",
      before = {
        "lookupCachedData",
        "lookupCachedDataInternal",
        "org$apache$spark$sql$execution$CacheManager$$lookupCachedDataInternal"
      },
      descriptor = "\\(Lorg/apache/spark/sql/catalyst/plans/logical/LogicalPlan;.*")
  static void skipLookupIfHashAbsent(Call call) {
    scala.collection.Seq<CachedData> entries = CacheManagerAccessor.getCachedData(call.getTarget());
    if (entries.length() > MAX_UNINDEXED_ENTRIES) {
      int hash = CanonicalPlanHash.compute(call.getArgument(0));
      CacheLookupSkipHooks index =
          StokerRuntime.getContextState()
              .get(CacheLookupSkipHooks.class, CacheLookupSkipHooks::new);
      if (!index.getCachedPlanHashes(entries).contains(hash)) {
        call.setResult(Option.empty());
      }
    }
  }

  /** The sequence is immutable, and Spark replaces it on every change. */
  private synchronized Set<Integer> getCachedPlanHashes(Object entries) {
    if (indexedEntries.get() != entries) {
      IdentityHashMap<CachedData, Integer> previous = hashByEntry.get();
      List<CachedData> entryList = ScalaInterop.toJavaList(entries);
      IdentityHashMap<CachedData, Integer> current = new IdentityHashMap<>(entryList.size());
      for (CachedData entry : entryList) {
        Integer hash = previous == null ? null : previous.get(entry);
        current.put(entry, hash == null ? CanonicalPlanHash.compute(entry.plan()) : hash);
      }
      hashes = new HashSet<>(current.values());
      hashByEntry = new SoftReference<>(current);
      indexedEntries = new WeakReference<>(entries);
    }
    return hashes;
  }
}
