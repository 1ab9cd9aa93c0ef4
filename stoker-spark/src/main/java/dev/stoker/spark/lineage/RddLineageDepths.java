package dev.stoker.spark.lineage;

import dev.stoker.spark.compat.RDDAccessor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.columnar.CachedBatch;

/**
 * The depths of an RDD and its ancestors, computed without recursion. A depth is the number of RDDs
 * on the longest path to a source. It includes shuffles, because a shuffle's functions can
 * reference the parent RDD, and are serialized with each task.
 */
final class RddLineageDepths {
  /** A lineage of this depth fits in a 1 MB stack, with the frames of any JIT compiler. */
  static final int SAFE_DEPTH = 100;

  private static final class Node {
    final RDD<?> rdd;
    final Iterator<Dependency<?>> unvisitedDependencies;
    final boolean isDataFrameCache;
    boolean endsStage;
    int depth = 1;
    int depthSinceDataFrameCache = 1;

    Node(RDD<?> rdd) {
      this.rdd = rdd;
      this.unvisitedDependencies = RDDAccessor.getDependencies(rdd).iterator();
      this.isDataFrameCache =
          rdd.elementClassTag() != null
              && CachedBatch.class.isAssignableFrom(rdd.elementClassTag().runtimeClass());
    }

    void updateDepthFromParent(Node parent) {
      depth = Math.max(depth, parent.depth + 1);
      if (!parent.isDataFrameCache) {
        depthSinceDataFrameCache =
            Math.max(depthSinceDataFrameCache, parent.depthSinceDataFrameCache + 1);
      }
    }
  }

  private final IdentityHashMap<RDD<?>, Node> nodesByRdd = new IdentityHashMap<>();
  private final Node finalNode;

  /** Call this only for a submitted job: reading dependencies earlier would register shuffles. */
  RddLineageDepths(RDD<?> finalRdd) {
    finalNode = nodesByRdd.computeIfAbsent(finalRdd, Node::new);
    finalNode.endsStage = true;
    Deque<Node> path = new ArrayDeque<>(List.of(finalNode));
    while (!path.isEmpty()) {
      Node node = path.getLast();
      if (node.unvisitedDependencies.hasNext()) {
        visitDependency(node.unvisitedDependencies.next(), path);
      } else {
        path.removeLast();
        if (!path.isEmpty()) {
          path.getLast().updateDepthFromParent(node);
        }
      }
    }
  }

  int getDepth() {
    return finalNode.depth;
  }

  /** Returns the length of the longest path that crosses no DataFrame cache. */
  int getDepthBetweenDataFrameCaches() {
    return nodesByRdd.values().stream()
        .mapToInt(node -> node.depthSinceDataFrameCache)
        .max()
        .orElse(0);
  }

  /** Returns the last RDD of each stage, deepest first. */
  List<RDD<?>> listFinalRddOfEachStage() {
    List<RDD<?>> stageRdds = new ArrayList<>();
    nodesByRdd.values().stream()
        .filter(node -> node.endsStage)
        .sorted(Comparator.comparingInt(node -> -node.depth))
        .forEachOrdered(node -> stageRdds.add(node.rdd));
    return stageRdds;
  }

  /** Returns the IDs of the RDDs whose depth is at least {@code minDepth}. */
  BitSet getRddIdsWithMinDepth(int minDepth) {
    BitSet rddIds = new BitSet();
    nodesByRdd.values().stream()
        .filter(node -> node.depth >= minDepth)
        .forEach(node -> rddIds.set(node.rdd.id()));
    return rddIds;
  }

  private void visitDependency(Dependency<?> dependency, Deque<Node> path) {
    Node parent = nodesByRdd.get(dependency.rdd());
    if (parent == null) {
      parent = nodesByRdd.computeIfAbsent(dependency.rdd(), Node::new);
      path.addLast(parent);
    } else {
      path.getLast().updateDepthFromParent(parent);
    }
    parent.endsStage |= dependency instanceof ShuffleDependency;
  }
}
