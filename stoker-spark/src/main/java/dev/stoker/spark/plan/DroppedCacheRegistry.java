package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.LruCache;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.PartitionStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the last large iterations that were cached, so that a loop which drops each cache
 * before it derives the next iteration can still be cut. Since Spark 4, replacing a temporary view
 * drops every cache that reads the view.
 */
final class DroppedCacheRegistry {
  private static final int CAPACITY = 4;

  /**
   * @param statistics as last seen while the cache was registered; dropping it resets them
   */
  private record Remembered(CacheManager manager, CachedData entry, Statistics statistics) {}

  /** Keyed by the only part of a cache entry that hashes by identity. */
  private final Map<PartitionStatistics, Remembered> entries = LruCache.create(CAPACITY);

  private DroppedCacheRegistry() {}

  static DroppedCacheRegistry getInstance() {
    return StokerRuntime.getContextState()
        .get(DroppedCacheRegistry.class, DroppedCacheRegistry::new);
  }

  /**
   * Remembers the newest of {@code registeredEntries} that would need a cut once dropped, and
   * returns the dropped entries that {@code plan} derives from.
   */
  List<CachedData> recordCachesAndFindDroppedInputs(
      SparkSession session, List<CachedData> registeredEntries, LogicalPlan plan) {
    CacheManager manager = session.sharedState().cacheManager();
    for (CachedData entry :
        registeredEntries.subList(0, Math.min(CAPACITY / 2, registeredEntries.size()))) {
      if (CutPolicy.needsCutAfterCacheIsDropped(session, entry)) {
        entries.put(
            getKey(entry),
            new Remembered(manager, entry, entry.cachedRepresentation().computeStats()));
      }
    }
    return listRecordedCacheEntries().stream()
        .filter(remembered -> remembered.manager() == manager)
        .map(Remembered::entry)
        .filter(entry -> isPlanDerivedFromCacheEntry(plan, entry))
        .filter(
            entry -> CutPolicy.needsAnalyzedCut(session, entry) || CutPolicy.hasTooManyJoins(plan))
        .filter(
            entry ->
                registeredEntries.stream()
                    .noneMatch(registered -> registered.plan().sameResult(entry.plan())))
        .toList();
  }

  Statistics getStatistics(CachedData entry) {
    Remembered remembered = entries.get(getKey(entry));
    return remembered == null
        ? entry.cachedRepresentation().computeStats()
        : remembered.statistics();
  }

  /**
   * Returns the dropped cache of {@code iteration}, which recomputes its rows from its last
   * shuffle. Returns null if computing the iteration again could give other rows.
   */
  @Nullable InMemoryRelation findDroppedCache(LoopIteration iteration) {
    if (!iteration.getSourceTables().isConstant()) {
      return null;
    }
    return listRecordedCacheEntries().stream()
        .map(Remembered::entry)
        .filter(entry -> iteration.matchesPlan(entry.plan()))
        .map(CachedData::cachedRepresentation)
        .findFirst()
        .orElse(null);
  }

  /**
   * Compares ids, since an equal plan that another test builds has nothing to do with the cache.
   */
  private static boolean isPlanDerivedFromCacheEntry(LogicalPlan plan, CachedData entry) {
    List<Attribute> cachedColumns = CatalystTreeUtils.getOutput(entry.plan());
    return plan.resolved()
        && CatalystTreeUtils.findNodes(plan, LogicalPlan.class).stream()
            .anyMatch(node -> CatalystTreeUtils.getOutput(node).equals(cachedColumns));
  }

  private List<Remembered> listRecordedCacheEntries() {
    return new ArrayList<>(entries.values());
  }

  private static PartitionStatistics getKey(CachedData entry) {
    return entry.cachedRepresentation().partitionStatistics();
  }
}
