package dev.stoker.spark.plan;

import dev.stoker.spark.checkpoint.LineageTruncator;
import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.InMemoryRelationAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the rows of one iteration to one query, from the user's cache or, if that was dropped,
 * by recomputing the iteration. No job runs before {@link #getRows}.
 *
 * <p>A cached plan references the previous iteration's row source, which references that
 * iteration's plan, and so on. Every few iterations a row source checkpoints its rows and releases
 * this chain.
 */
final class CutRowSource {
  private static final int ITERATIONS_PER_CHECKPOINT = 8;

  /**
   * @param lineageDepth the number of iterations in the lineage of {@code batches}
   */
  record CachedRows(RDD<CachedBatch> batches, CachedBatchSerializer serializer, int lineageDepth) {}

  private final SparkSession session;
  private final LoopIteration iteration;
  private final boolean isForCache;
  private final boolean hasUserCache;
  private final boolean mayCoalesce;
  private final boolean isPlannedAsOneTask;
  private volatile @Nullable InMemoryRelation relation;
  private volatile @Nullable CachedRows rows;
  private volatile CachePartitioning partitioning = CachePartitioning.UNKNOWN;
  private volatile Statistics statistics;

  /** Whether the rows have been computed once, which makes partitioning and statistics final. */
  private volatile boolean hasFinalStatistics;

  /**
   * Whether the rows are not in a cache of the user's, and so do not stay persisted. AQE's job that
   * loads a cache would then read no row, yet mark it as loaded with a row count of 0.
   */
  private volatile boolean isTemporary;

  /**
   * @param isForCache whether the query is itself being cached, and so extends the lineage
   * @param mayCoalesce whether the query may merge partitions
   */
  CutRowSource(
      SparkSession session, LoopIteration iteration, boolean isForCache, boolean mayCoalesce) {
    this.session = session;
    this.iteration = iteration;
    this.isForCache = isForCache;
    this.statistics = iteration.getSizeEstimate();
    this.relation = iteration.findCache(session);
    this.hasUserCache = relation != null;
    refreshStatistics();
    this.mayCoalesce = mayCoalesce;
    this.isPlannedAsOneTask =
        mayCoalesce
            && CachedPlanPartitionCoalescer.fitsOneTask(statistics)
            && (hasFinalStatistics || !hasUserCache);
  }

  /** Whether the iteration was cached when the query was planned. */
  boolean hasUserCache() {
    return hasUserCache;
  }

  LoopIteration getIteration() {
    return iteration;
  }

  /**
   * A cache that was loaded after the query was planned can still be coalesced, if the plan cannot
   * rely on its partitions.
   */
  boolean isReadInOneTask() {
    return isPlannedAsOneTask
        || (mayCoalesce
            && isMaterialized()
            && partitioning.isUnknown()
            && CachedPlanPartitionCoalescer.fitsOneTask(statistics));
  }

  boolean isMaterialized() {
    refreshStatisticsIfCacheLoaded();
    return hasFinalStatistics;
  }

  CachePartitioning getPartitioning() {
    return isPlannedAsOneTask ? CachePartitioning.UNKNOWN : partitioning;
  }

  Statistics getStatistics() {
    refreshStatisticsIfCacheLoaded();
    return statistics;
  }

  /** Includes column statistics, if the cache has them. */
  Statistics getStatistics(List<Attribute> output) {
    Statistics sizes = getStatistics();
    InMemoryRelation cache = relation;
    if (cache == null || cache.statsOfPlanToCache().attributeStats().isEmpty()) {
      return sizes;
    }
    InMemoryRelation renamed = InMemoryRelationAccessor.withOutput(cache, output);
    return sizes.copy(
        sizes.sizeInBytes(), sizes.rowCount(), renamed.computeStats().attributeStats(), false);
  }

  /** May run jobs, as loading an adaptive cache does. */
  CachedRows getRows() {
    if (rows == null) {
      CutRowSourceOpener.buildRowsInDependencyOrder(this);
    }
    return Objects.requireNonNull(rows);
  }

  /** The batches that AQE loads before it plans the rest of the query. */
  RDD<CachedBatch> getBatchesToLoad() {
    RDD<CachedBatch> batches = getRows().batches();
    return isTemporary ? batches.context().emptyRDD(batches.elementClassTag()) : batches;
  }

  /**
   * Selects the cache to read, and returns the row sources that must be opened before this one.
   *
   * @param unregisteredCaches the caches planned for uncached iterations, so that each is computed
   *     once
   */
  synchronized List<CutRowSource> selectCacheAndListDependencies(
      Map<LoopIteration, InMemoryRelation> unregisteredCaches) {
    if (rows != null) {
      return List.of();
    }
    if (relation == null) {
      // After a write Spark rebuilds caches newest first, so this one may exist again by now.
      relation = iteration.findCache(session);
    }
    if (relation == null) {
      isTemporary = true;
      InMemoryRelation dropped =
          isForCache ? DroppedCacheRegistry.getInstance().findDroppedCache(iteration) : null;
      relation =
          dropped != null
              ? dropped
              : unregisteredCaches.computeIfAbsent(
                  iteration,
                  uncached ->
                      CacheManagerInspector.planUnregisteredCache(session, uncached.getPlan()));
    }
    return isLoaded(relation) ? List.of() : findRowSourcesInCachedPlan(relation);
  }

  /**
   * Builds the rows, after {@link #selectCacheAndListDependencies}. Returns whether it checkpointed
   * them.
   *
   * @param temporaryCaches receives the cache if it is persisted here and not by the user
   */
  synchronized boolean buildRowsAndCheckpointIfDeep(List<CachedRDDBuilder> temporaryCaches) {
    if (rows != null) {
      return false;
    }
    InMemoryRelation cache = Objects.requireNonNull(relation);
    RDD<CachedBatch> batches = cache.cacheBuilder().cachedColumnBuffers();
    InMemoryRelation registered = iteration.findCache(session);
    if (registered == null || registered.cacheBuilder() != cache.cacheBuilder()) {
      isTemporary = true;
      temporaryCaches.add(cache.cacheBuilder());
    }
    if (isForCache) {
      SupersededCaches.addRddId(batches.id());
    }

    List<CutRowSource> inputs = findRowSourcesInCachedPlan(cache);
    // The first cut of a loop has the whole uncut lineage below it.
    int lineageDepth =
        inputs.isEmpty()
            ? 1
                + (int)
                    (ITERATIONS_PER_CHECKPOINT
                        * CutPolicy.getStackFractionUsedByLineage(iteration.getPlanSize()))
            : 1;
    for (CutRowSource input : inputs) {
      CachedRows inputRows = input.rows;
      lineageDepth = Math.max(lineageDepth, inputRows == null ? 0 : inputRows.lineageDepth() + 1);
    }
    boolean needsCheckpoint = isForCache && lineageDepth >= ITERATIONS_PER_CHECKPOINT;
    RDD<CachedBatch> result =
        needsCheckpoint ? LineageTruncator.getInstance().truncate(batches) : batches;
    refreshStatistics();
    rows =
        new CachedRows(
            result, cache.cacheBuilder().serializer(), needsCheckpoint ? 0 : lineageDepth);
    if (needsCheckpoint) {
      relation = null;
    }
    return needsCheckpoint;
  }

  private void refreshStatisticsIfCacheLoaded() {
    InMemoryRelation cache = relation;
    if (!hasFinalStatistics && !isTemporary && cache != null && isLoaded(cache)) {
      refreshStatistics();
    }
  }

  private void refreshStatistics() {
    InMemoryRelation cache = relation;
    if (cache != null && !hasFinalStatistics) {
      partitioning = CachePartitioning.copyFrom(cache);
      if (isTemporary) {
        statistics = iteration.getSizeEstimate();
        return;
      }
      boolean isLoaded = isLoaded(cache);
      statistics = SizeEstimateLimiter.dropColumnStatistics(cache.computeStats());
      iteration.updateSizeEstimate(statistics);
      hasFinalStatistics = isLoaded;
    }
  }

  private static boolean isLoaded(InMemoryRelation cache) {
    return cache.cacheBuilder().isCachedColumnBuffersLoaded();
  }

  private static List<CutRowSource> findRowSourcesInCachedPlan(InMemoryRelation cache) {
    List<CutRowSource> rowSources = new ArrayList<>();
    collectRowSources(cache.cachedPlan(), rowSources);
    return rowSources;
  }

  private static void collectRowSources(SparkPlan node, List<CutRowSource> rowSources) {
    if (node instanceof CutScanExec scan) {
      rowSources.add(scan.getRowSource());
    } else if (node instanceof InMemoryTableScanExec scan) {
      collectRowSources(scan.relation().cachedPlan(), rowSources);
    }
    CacheManagerInspector.getPhysicalChildrenAndSubqueries(node)
        .forEach(input -> collectRowSources(input, rowSources));
  }
}
