package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * The node count of a logical plan, and of each subtree on the path through the largest inputs.
 *
 * @param analyzedNodeCount the node count of the largest subtree that was already analyzed, as a
 *     DataFrame of its own
 */
record PlanSizeTree(
    LogicalPlan node, long nodeCount, @Nullable PlanSizeTree largestInput, long analyzedNodeCount) {
  static PlanSizeTree measure(LogicalPlan node) {
    long nodeCount = 1;
    long analyzedNodeCount = 0;
    PlanSizeTree largestInput = null;
    for (LogicalPlan input : CatalystTreeUtils.getChildrenAndSubqueries(node)) {
      PlanSizeTree inputSize = measure(input);
      nodeCount += inputSize.nodeCount;
      analyzedNodeCount = Math.max(analyzedNodeCount, inputSize.analyzedNodeCount);
      largestInput =
          largestInput == null || inputSize.nodeCount > largestInput.nodeCount
              ? inputSize
              : largestInput;
    }
    return new PlanSizeTree(
        node, nodeCount, largestInput, node.analyzed() ? nodeCount : analyzedNodeCount);
  }

  /**
   * Returns the forks, smallest first: subtrees at least 1.5 times as large as their largest input.
   */
  List<PlanSizeTree> findBranchingSubtrees() {
    Deque<PlanSizeTree> forks = new ArrayDeque<>();
    for (PlanSizeTree subtree = this;
        subtree.largestInput != null;
        subtree = subtree.largestInput) {
      if (2 * (subtree.nodeCount - 1) >= 3 * subtree.largestInput.nodeCount) {
        forks.addFirst(subtree);
      }
    }
    return List.copyOf(forks);
  }

  /** A loop forks in every iteration, whereas a single fork may belong to the loop's input. */
  boolean hasMultipleBranchingSubtrees() {
    return findBranchingSubtrees().size() > 1;
  }

  boolean hasMultipleBranchingJoins() {
    return findBranchingSubtrees().stream().filter(fork -> fork.node instanceof Join).count() > 1;
  }
}
