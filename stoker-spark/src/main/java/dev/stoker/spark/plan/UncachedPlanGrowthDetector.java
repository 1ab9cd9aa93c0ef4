package dev.stoker.spark.plan;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.StokerRuntime;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.LogicalRDD;

/**
 * Reports a plan that grows exponentially and has no cache to cut at, when it first exceeds the
 * threshold.
 */
final class UncachedPlanGrowthDetector {
  private static final int DEFAULT_THRESHOLD_NODES = 2000;
  private static final int MIN_ITERATIONS = 4;

  /** Average copies of each leaf. A tree over many distinct leaves is large, but is not a loop. */
  private static final int MIN_COPIES = 8;

  private UncachedPlanGrowthDetector() {}

  static void reportIfExponential(SparkSession session, LogicalPlan plan) {
    if (!plan.resolved()) {
      return;
    }
    long threshold =
        StokerRuntime.getSettings()
            .getLongUnlessAuto(Setting.PLAN_THRESHOLD)
            .orElse(DEFAULT_THRESHOLD_NODES);
    PlanSizeTree sizeTree = PlanSizeTree.measure(plan);
    if (sizeTree.nodeCount() <= threshold || sizeTree.analyzedNodeCount() > threshold) {
      return;
    }
    if (countAverageCopiesPerLeaf(sizeTree) >= MIN_COPIES
        && !containsLargeCachedSubtree(session, sizeTree)) {
      List<Long> growth =
          sizeTree.findBranchingSubtrees().stream().map(PlanSizeTree::nodeCount).toList();
      StokerRuntime.reportFinding(
          PlanExplosionFindingFactory.buildUncachedLoopFinding(
              growth, sizeTree.hasMultipleBranchingJoins()),
          StokerRuntime.findUserCallSite());
    }
  }

  /** The average copies of each distinct leaf, or 0 if the plan does not fork as a loop's does. */
  static long countAverageCopiesPerLeaf(PlanSizeTree plan) {
    if (plan.findBranchingSubtrees().size() < MIN_ITERATIONS) {
      return 0;
    }
    List<LeafNode> leaves = CatalystTreeUtils.findNodes(plan.node(), LeafNode.class);
    return leaves.size()
        / leaves.stream().map(UncachedPlanGrowthDetector::identifySource).distinct().count();
  }

  /** The canonical form of a checkpoint retains the column ids of its partitioning and ordering. */
  private static Object identifySource(LeafNode leaf) {
    return leaf instanceof LogicalRDD scan ? scan.rdd() : ((LogicalPlan) leaf).canonicalized();
  }

  /** A loop that caches also exceeds the threshold, in the iteration before it is cut. */
  private static boolean containsLargeCachedSubtree(SparkSession session, PlanSizeTree sizeTree) {
    return CacheManagerInspector.getEntries(session).stream()
        .filter(
            entry ->
                CachedPlanSize.forEntry(entry).getLogicalNodeCount() * 2 * MIN_COPIES
                    > sizeTree.nodeCount())
        .anyMatch(
            entry ->
                CatalystTreeUtils.findNodes(sizeTree.node(), LogicalPlan.class).stream()
                    .anyMatch(entry.plan()::sameResult));
  }
}
