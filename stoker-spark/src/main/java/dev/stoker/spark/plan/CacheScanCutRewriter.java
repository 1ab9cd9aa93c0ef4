package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;

/**
 * Inserts the scan cuts of one optimized query, and binds every cut to a {@link CutRowSource}.
 * Spark calls it separately for each subquery.
 */
final class CacheScanCutRewriter {
  private final SparkSession session;
  private final boolean mayCoalesce;
  private final boolean isPlanningCache = CacheManagerInspector.isPlanningCache();
  private final Map<LoopIteration, CutRowSource> rowSources = new HashMap<>();

  /** Keyed by the identity of the relation's cache builder. */
  private final IdentityHashMap<Object, LoopIteration> scanCutIterations = new IdentityHashMap<>();

  private CacheScanCutRewriter(SparkSession session, LogicalPlan plan) {
    this.session = session;
    this.mayCoalesce =
        LoopIteration.hasAnyBeenCreated()
            && CatalystTreeUtils.findNodes(plan, CutRelation.class).stream()
                .anyMatch(cut -> cut.getIteration().mayCoalesce());
  }

  static LogicalPlan insertScanCutsAndBindRowSources(SparkSession session, LogicalPlan plan) {
    if (!plan.exists(
        ScalaInterop.toFunction(
            node ->
                node instanceof CutRelation
                    || node instanceof LogicalRDD
                    || node instanceof InMemoryRelation))) {
      return plan;
    }
    CatalystTreeUtils.findNodes(plan, LogicalRDD.class)
        .forEach(SizeEstimateLimiter::capCheckpointEstimate);
    CacheScanCutRewriter binder = new CacheScanCutRewriter(session, plan);
    if (LoopPlanGuardExtension.isEnabled()) {
      binder.selectCacheScansToCut(plan);
    }
    if (binder.scanCutIterations.isEmpty() && !LoopIteration.hasAnyBeenCreated()) {
      return plan;
    }
    LogicalPlan bound = binder.bindCutsReplacingCacheScans(plan);
    LoopIteration latest =
        LoopIteration.findLatestIterationAmongCuts(
            CatalystTreeUtils.findNodes(bound, CutRelation.class));
    if (latest != null) {
      latest.getLoopReporter().reportQueryReadingCut(bound, latest, binder.isPlanningCache);
      if (binder.isPlanningCache && binder.mayCoalesce) {
        CachedPlanPartitionCoalescer.enableForCache(session);
      }
    }
    return bound;
  }

  private void selectCacheScansToCut(LogicalPlan plan) {
    List<CachedData> entries = CacheManagerInspector.getEntries(session);
    List<CachedData> scannedEntries =
        CatalystTreeUtils.findNodes(plan, InMemoryRelation.class).stream()
            .flatMap(
                relation ->
                    entries.stream()
                        .filter(
                            entry ->
                                entry.cachedRepresentation().cacheBuilder()
                                    == relation.cacheBuilder()))
            .toList();
    // An adaptive plan prints twice, and a cache is printed again by each query over it.
    int copyCount = isPlanningCache ? 4 : 2;
    if (mayCoalesce
        || CutPolicy.needsScanCut(
            session, scannedEntries.stream().map(CachedPlanSize::forEntry).toList(), copyCount)) {
      for (CachedData entry : scannedEntries) {
        if (!CacheManagerInspector.isUnloadedCacheWithObservation(entry)) {
          scanCutIterations.computeIfAbsent(
              entry.cachedRepresentation().cacheBuilder(),
              builder -> LoopIteration.createForScanCut(entry));
        }
      }
    }
  }

  private LogicalPlan bindCutsReplacingCacheScans(LogicalPlan node) {
    if (node instanceof InMemoryRelation relation) {
      LoopIteration iteration = scanCutIterations.get(relation.cacheBuilder());
      return iteration == null
          ? node
          : CutRelation.createScanCut(relation, getRowSource(iteration));
    } else if (node instanceof CutRelation cut && cut.getRowSource() == null) {
      return cut.withRowSource(getRowSource(cut.getIteration()));
    }
    return CatalystTreeUtils.mapChildren(node, this::bindCutsReplacingCacheScans);
  }

  private CutRowSource getRowSource(LoopIteration iteration) {
    return rowSources.computeIfAbsent(
        iteration, key -> new CutRowSource(session, iteration, isPlanningCache, mayCoalesce));
  }
}
