package dev.stoker.spark.plan;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CacheManagerAccessor;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.DefaultStackSize;
import dev.stoker.spark.run.StokerRuntime;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CachedData;

/**
 * Decides when the guard cuts, from the heap and stack sizes of this JVM.
 *
 * <p>A scan cut replaces a cache in the optimized plan. It changes no result, so it is made shortly
 * before stock Spark would run out of heap or stack. An analyzed cut also hides earlier iterations
 * from name resolution, so it is made only once stock Spark would certainly have failed.
 */
final class CutPolicy {
  /** Spark holds several copies of a plan's text while it renders it, and retains earlier ones. */
  private static final double MAX_TEXT_SHARE_OF_HEAP = 0.1;

  /** Spark walks every printed node several times a query, even if it truncates the text. */
  private static final double MAX_PRINTED_NODES = 5e6;

  private static final double UNFINISHABLE_PRINTED_NODES = 1e8;

  /**
   * For each megabyte of stack, three quarters of where a task overflows in code from the C1
   * compiler. C2's frames are less than half as large.
   */
  private static final int MAX_LINEAGE_FRAMES = 2300;

  private static final int MAX_LOGICAL_DEPTH = 700;

  /** Below these, an analyzed plan is cheap enough to keep whole. */
  private static final int SMALL_LOGICAL_NODES = 1000;

  private static final int SMALL_LOGICAL_DEPTH = 200;

  /** Analysis is quadratic in the copies of a source. From here an iteration takes minutes. */
  private static final int MAX_SOURCE_COPIES = 2000;

  /** AQE plans the whole query again after each stage. This many joins take about a minute. */
  private static final int MAX_UNCACHED_JOINS = 200;

  private static final int MAX_UNCACHED_EXCHANGES = 2 * MAX_UNCACHED_JOINS;

  /** A wide query has as many joins as a loop, but over distinct sources. */
  private static final int MIN_LOOP_SOURCE_COPIES = 25;

  private static final int UNFINISHABLE_JOINS = 500;

  private CutPolicy() {}

  /**
   * Whether a query must read its caches through scan cuts.
   *
   * @param inputs one size for each scan of a cache in the query
   * @param copyCount how many times the text of the query will be printed in one plan
   */
  static boolean needsScanCut(SparkSession session, List<CachedPlanSize> inputs, int copyCount) {
    if (inputs.stream().anyMatch(input -> getStackFractionUsedByLineage(input) > 1)) {
      return true;
    }
    double nodes = inputs.stream().mapToDouble(CachedPlanSize::getPrintedNodeCount).sum();
    OptionalLong threshold = StokerRuntime.getSettings().getLongUnlessAuto(Setting.PLAN_THRESHOLD);
    if (threshold.isPresent()) {
      return nodes > threshold.getAsLong();
    }
    double chars = inputs.stream().mapToDouble(CachedPlanSize::getPrintedChars).sum();
    // A large plan that is cached only once is not a loop.
    return inputs.stream().anyMatch(input -> input.getIterationCount() > 1)
        && (copyCount * nodes > MAX_PRINTED_NODES
            || getHeapFractionUsedByPlanText(session, copyCount * chars) > MAX_TEXT_SHARE_OF_HEAP);
  }

  static boolean needsAnalyzedCut(SparkSession session, CachedData entry) {
    CachedPlanSize size = CachedPlanSize.forEntry(entry);
    OptionalLong threshold =
        StokerRuntime.getSettings().getLongUnlessAuto(Setting.PLAN_ANALYZED_THRESHOLD);
    if (size.hasAnalyzedCut()) {
      // Cutting every later iteration keeps the iterations alike.
      return true;
    } else if (threshold.isPresent()) {
      return size.getLogicalNodeCount() > threshold.getAsLong();
    } else if (size.getLogicalNodeCount() <= SMALL_LOGICAL_NODES
        && size.getLogicalDepth() <= SMALL_LOGICAL_DEPTH) {
      return false;
    }
    // Until a cache runs, its plan is printed once and no task holds its lineage.
    boolean hasRun = CacheManagerAccessor.findCachedRdd(entry) != null;
    boolean isTooDeep = size.getLogicalDepth() > DefaultStackSize.scaleToStack(MAX_LOGICAL_DEPTH);
    return (size.getIterationCount() > 2
            && (isTooDeep
                || (hasRun
                    && (exceedsStockSparkLimits(session, size)
                        || recomputesTooManyIterations(entry, size)))))
        || (size.getLogicalNodeCount() > MAX_SOURCE_COPIES
            && size.getAverageCopiesPerLeaf(entry.plan()) > MAX_SOURCE_COPIES);
  }

  /** Without its cache, an iteration is computed from the sources, once for each use. */
  static boolean needsCutAfterCacheIsDropped(SparkSession session, CachedData entry) {
    CachedPlanSize size = CachedPlanSize.forEntry(entry);
    return needsAnalyzedCut(session, entry)
        || (2 * size.getJoinCount() > MAX_UNCACHED_JOINS
            && size.getAverageCopiesPerLeaf(entry.plan()) > MIN_LOOP_SOURCE_COPIES);
  }

  static boolean hasTooManyJoins(LogicalPlan plan) {
    return CatalystTreeUtils.findNodes(plan, Join.class).size() > MAX_UNCACHED_JOINS;
  }

  /**
   * Whether stock Spark could not finish a query over this plan in any heap.
   *
   * @param isDropped whether the plan is no longer cached
   */
  static boolean isTooLargeForAnyHeap(CachedPlanSize size, boolean isDropped) {
    return size.getPrintedNodeCount() > UNFINISHABLE_PRINTED_NODES
        || (isDropped && size.getJoinCount() > UNFINISHABLE_JOINS);
  }

  /** The lineage as a share of what a task's stack safely holds. */
  static double getStackFractionUsedByLineage(CachedPlanSize size) {
    return size.getIterationCount() == 1
        ? 0
        : (double) size.getLineageStackFrameCount()
            / DefaultStackSize.scaleToStack(MAX_LINEAGE_FRAMES);
  }

  /**
   * Whether the loop misses its cache, so that the work doubles with each iteration. Spark does not
   * recognize a second use of a cached plan that contains a sorted or partitioned checkpoint.
   */
  private static boolean recomputesTooManyIterations(CachedData entry, CachedPlanSize size) {
    return 2 * size.getExchangeCount() > MAX_UNCACHED_EXCHANGES
        && size.hasExponentialExchangeCount()
        && size.getAverageCopiesPerLeaf(entry.plan()) > MIN_LOOP_SOURCE_COPIES;
  }

  private static boolean exceedsStockSparkLimits(SparkSession session, CachedPlanSize size) {
    return isTooLargeForAnyHeap(size, false)
        || getHeapFractionUsedByPlanText(session, size.getPrintedChars()) > 1
        || getStackFractionUsedByLineage(size) > 3;
  }

  private static double getHeapFractionUsedByPlanText(SparkSession session, double chars) {
    return Math.min(chars, session.sessionState().conf().maxPlanStringLength())
        / Runtime.getRuntime().maxMemory();
  }
}
