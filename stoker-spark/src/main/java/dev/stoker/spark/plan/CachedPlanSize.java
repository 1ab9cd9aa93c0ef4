package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.columnar.PartitionStatistics;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The size of a cached plan. The physical sizes are those of stock Spark: what it would walk and
 * print if nothing had been cut. They double with each iteration, and may be infinite.
 */
final class CachedPlanSize {
  private static final int CHARS_PER_LINE = 80;
  private static final int INDENT_CHARS_PER_LEVEL = 3;

  /** Not a memo cache, since each size holds the {@link LoopFindingReporter} of its loop. */
  private static final class State {
    /** The key is the only part of a cache entry that hashes by identity, and not by its plan. */
    final Map<PartitionStatistics, CachedPlanSize> sizes =
        Collections.synchronizedMap(new WeakHashMap<>());
  }

  private double printedNodes;
  private double printedChars;
  private long lineageFrames;
  private long logicalNodes;
  private int logicalDepth;
  private double joinCount;
  private int exchangeCount;
  private int iterationCount = 1;
  private boolean hasAnalyzedCut;
  private long loopSourceCopies = -1;
  private LoopFindingReporter loopReporter = new LoopFindingReporter();

  /** The most deeply nested of the cached plans that this one reads. */
  private @Nullable CachedPlanSize previous;

  private CachedPlanSize() {}

  static CachedPlanSize forEntry(CachedData entry) {
    InMemoryRelation relation = entry.cachedRepresentation();
    State state = StokerRuntime.getContextState().get(State.class, State::new);
    return state.sizes.computeIfAbsent(
        relation.partitionStatistics(),
        key -> {
          CachedPlanSize size = measureRelation(relation, new IdentityHashMap<>());
          size.accumulateLogicalSubtreeSize(entry.plan(), 1);
          size.printedNodes = Math.max(size.printedNodes, (double) size.logicalNodes);
          return size;
        });
  }

  double getPrintedNodeCount() {
    return printedNodes;
  }

  double getPrintedChars() {
    return printedChars;
  }

  /** The stack frames that a task needs to deserialize the caches beneath this one. */
  long getLineageStackFrameCount() {
    return lineageFrames;
  }

  /** Counts each cut as one node. */
  long getLogicalNodeCount() {
    return logicalNodes;
  }

  int getLogicalDepth() {
    return logicalDepth;
  }

  /** The joins that stock Spark would run if no earlier iteration were cached. */
  double getJoinCount() {
    return joinCount;
  }

  /** The exchanges that computing this cache runs, without those of the caches that it reads. */
  int getExchangeCount() {
    return exchangeCount;
  }

  /** Whether each of the last two iterations ran 1.5 to 8 times the exchanges of the one before. */
  boolean hasExponentialExchangeCount() {
    return previous != null
        && hasMultipliedExchangeCount()
        && previous.hasMultipliedExchangeCount();
  }

  private boolean hasMultipliedExchangeCount() {
    return previous != null
        && 2 * exchangeCount >= 3 * previous.exchangeCount
        && 8 * previous.exchangeCount >= exchangeCount;
  }

  boolean hasAnalyzedCut() {
    return hasAnalyzedCut;
  }

  /**
   * See {@link UncachedPlanGrowthDetector#countAverageCopiesPerLeaf}. This measures {@code plan}.
   */
  synchronized long getAverageCopiesPerLeaf(LogicalPlan plan) {
    if (loopSourceCopies < 0) {
      loopSourceCopies =
          UncachedPlanGrowthDetector.countAverageCopiesPerLeaf(PlanSizeTree.measure(plan));
    }
    return loopSourceCopies;
  }

  LoopFindingReporter getLoopReporter() {
    return loopReporter;
  }

  /** The number of nested caches, including this one. */
  int getIterationCount() {
    return iterationCount;
  }

  /** The printed nodes of each iteration, oldest first, for as long as that fits a long. */
  List<Long> getNodeCountPerIteration() {
    Deque<Long> sizes = new ArrayDeque<>();
    for (CachedPlanSize size = this; size != null; size = size.previous) {
      if (size.printedNodes < (double) Long.MAX_VALUE) {
        sizes.addFirst((long) size.printedNodes);
      }
    }
    return List.copyOf(sizes);
  }

  private static CachedPlanSize measureRelation(
      InMemoryRelation relation, Map<Object, CachedPlanSize> measured) {
    CachedPlanSize size = measured.get(relation.cacheBuilder());
    if (size == null) {
      size = new CachedPlanSize();
      size.accumulatePhysicalSubtreeSize(relation.cachedPlan(), 1, 1, measured);
      measured.put(relation.cacheBuilder(), size);
    }
    return size;
  }

  private void accumulatePhysicalSubtreeSize(
      SparkPlan node, double copies, int depth, Map<Object, CachedPlanSize> measured) {
    printedNodes += copies;
    printedChars += copies * (CHARS_PER_LINE + INDENT_CHARS_PER_LEVEL * depth);
    if (node instanceof InMemoryTableScanExec scan) {
      accumulateCachedInputSize(measureRelation(scan.relation(), measured), copies, depth);
    } else if (node instanceof CutScanExec scan) {
      accumulateCachedInputSize(scan.getRowSource().getIteration().getPlanSize(), copies, depth);
    } else if (node instanceof Exchange) {
      exchangeCount++;
    }
    // An adaptive plan prints its initial plan and its final plan.
    double inputCopies = node instanceof AdaptiveSparkPlanExec ? 2 * copies : copies;
    for (SparkPlan input : CacheManagerInspector.getPhysicalChildrenAndSubqueries(node)) {
      accumulatePhysicalSubtreeSize(input, inputCopies, depth + 1, measured);
    }
  }

  private void accumulateCachedInputSize(CachedPlanSize input, double copies, int depth) {
    printedNodes += copies * input.printedNodes;
    printedChars +=
        copies * (input.printedChars + input.printedNodes * INDENT_CHARS_PER_LEVEL * depth);
    lineageFrames =
        Math.max(lineageFrames, input.lineageFrames + estimateStackFramesPerCache(depth));
    if (input.iterationCount >= iterationCount) {
      iterationCount = input.iterationCount + 1;
      previous = input;
      loopReporter = input.loopReporter;
    }
  }

  /**
   * The frames that one cache adds, by the depth of its scan. Each RDD takes about 18 and each plan
   * node 4, and a deep plan has shuffles, which end the chain of RDDs.
   */
  private static int estimateStackFramesPerCache(int scanDepth) {
    return Math.min(24 + 16 * scanDepth, 144 + 4 * scanDepth);
  }

  private void accumulateLogicalSubtreeSize(LogicalPlan node, int depth) {
    logicalNodes++;
    logicalDepth = Math.max(logicalDepth, depth);
    if (node instanceof CutRelation cut) {
      hasAnalyzedCut = true;
      joinCount += cut.getIteration().getPlanSize().joinCount;
    } else if (node instanceof Join) {
      joinCount++;
    }
    for (LogicalPlan input : CatalystTreeUtils.getChildrenAndSubqueries(node)) {
      accumulateLogicalSubtreeSize(input, depth + 1);
    }
  }
}
