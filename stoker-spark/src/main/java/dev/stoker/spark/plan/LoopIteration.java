package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.jspecify.annotations.Nullable;

/**
 * One iteration of a loop: a plan that was cached when it was first cut. Equal plans share an
 * instance, so that Spark can compare two cuts without comparing their hidden plans.
 *
 * <p>Every later iteration keeps this one reachable, so it references no physical plan or RDD.
 */
final class LoopIteration {
  /** Its lock also guards the {@link #successors} of every iteration of the context. */
  private static final class ContextState {
    /** The iterations that read no cut. Every other one is a successor of the one that it reads. */
    final Map<CacheManager, Set<LoopIteration>> firstIterations = new WeakHashMap<>();

    Set<LoopIteration> getFirstIterationOfEachLoop(SparkSession session) {
      return firstIterations.computeIfAbsent(
          session.sharedState().cacheManager(), manager -> createWeakSet());
    }
  }

  /** A plan that contains a cut can outlive its context. */
  private static final class JvmState {
    volatile boolean hasIterations;
  }

  private final LogicalPlan plan;
  private final List<LogicalPlan> equivalentPlans;
  private final CachedPlanSize planSize;
  private final IterationSourceTables sourceTables;

  private final boolean isDropped;
  private final boolean mayCoalesce;
  private final Set<LoopIteration> successors = createWeakSet();
  private volatile Statistics sizeEstimate;

  private LoopIteration(
      LogicalPlan plan, CachedData entry, boolean isDropped, boolean allowsCoalescing) {
    this.plan = plan;
    this.equivalentPlans = CacheManagerInspector.getCacheKeyAndOriginalPlan(entry);
    this.planSize = CachedPlanSize.forEntry(entry);
    this.sourceTables = IterationSourceTables.collectTablesReadByPlan(plan);
    this.isDropped = isDropped;
    this.mayCoalesce = allowsCoalescing && CutPolicy.isTooLargeForAnyHeap(planSize, isDropped);
    this.sizeEstimate =
        SizeEstimateLimiter.dropAllStatisticsExceptSize(
            DroppedCacheRegistry.getInstance().getStatistics(entry));
  }

  /** Creates and registers the iteration of {@code plan}, which {@code entry} caches or cached. */
  static LoopIteration createForAnalyzedCut(
      SparkSession session, LogicalPlan plan, CachedData entry, boolean isDropped) {
    LoopIteration latest =
        findLatestIterationAmongCuts(CatalystTreeUtils.findNodes(plan, CutRelation.class));
    LoopIteration iteration =
        new LoopIteration(
            plan,
            entry,
            isDropped || (latest != null && latest.isDropped),
            CachedPlanPartitionCoalescer.isAllowedByUser(session));
    ContextState state = getContextState();
    synchronized (state) {
      (latest == null ? state.getFirstIterationOfEachLoop(session) : latest.successors)
          .add(iteration);
    }
    getJvmState().hasIterations = true;
    return iteration;
  }

  /**
   * Creates an iteration that the analyzer never sees, and whose partitions are never coalesced.
   */
  static LoopIteration createForScanCut(CachedData entry) {
    getJvmState().hasIterations = true;
    return new LoopIteration(entry.plan(), entry, false, false);
  }

  /** If false, no plan in this JVM contains a cut, and the rules can return early. */
  static boolean hasAnyBeenCreated() {
    return getJvmState().hasIterations;
  }

  static List<LoopIteration> getFirstIterationOfEachLoop(SparkSession session) {
    ContextState state = getContextState();
    synchronized (state) {
      return new ArrayList<>(state.getFirstIterationOfEachLoop(session));
    }
  }

  static @Nullable LoopIteration findLatestIterationAmongCuts(List<CutRelation> cuts) {
    LoopIteration latest = null;
    for (CutRelation cut : cuts) {
      if (latest == null
          || cut.getIteration().planSize.getIterationCount()
              > latest.planSize.getIterationCount()) {
        latest = cut.getIteration();
      }
    }
    return latest;
  }

  List<LoopIteration> getSuccessors() {
    ContextState state = getContextState();
    synchronized (state) {
      return new ArrayList<>(successors);
    }
  }

  boolean matchesPlan(LogicalPlan other) {
    for (LogicalPlan equivalentPlan : equivalentPlans) {
      if (equivalentPlan.sameResult(other)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the user's current cache of this iteration, if there is one. */
  @Nullable InMemoryRelation findCache(SparkSession session) {
    for (CachedData entry : CacheManagerInspector.getEntries(session)) {
      if (matchesPlan(entry.plan())) {
        return entry.cachedRepresentation();
      }
    }
    return null;
  }

  LogicalPlan getPlan() {
    return plan;
  }

  CachedPlanSize getPlanSize() {
    return planSize;
  }

  IterationSourceTables getSourceTables() {
    return sourceTables;
  }

  LoopFindingReporter getLoopReporter() {
    return planSize.getLoopReporter();
  }

  /** Whether the loop was first cut at an iteration whose cache had been dropped. */
  boolean isDropped() {
    return isDropped;
  }

  /**
   * Whether a query that reads this iteration may merge partitions; see {@link
   * CachedPlanPartitionCoalescer}.
   */
  boolean mayCoalesce() {
    return mayCoalesce;
  }

  /** Returns the last observed size, for use after the cache is dropped. */
  Statistics getSizeEstimate() {
    return sizeEstimate;
  }

  void updateSizeEstimate(Statistics statistics) {
    sizeEstimate = SizeEstimateLimiter.dropAllStatisticsExceptSize(statistics);
  }

  private static ContextState getContextState() {
    return StokerRuntime.getContextState().get(ContextState.class, ContextState::new);
  }

  private static JvmState getJvmState() {
    return StokerRuntime.getJvmState().get(JvmState.class, JvmState::new);
  }

  private static Set<LoopIteration> createWeakSet() {
    return Collections.newSetFromMap(new WeakHashMap<>(2));
  }
}
