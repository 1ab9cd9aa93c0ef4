package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.CachedData;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the large cached subtrees of one analyzed plan with cuts.
 *
 * <p>The root is never replaced, since it is the key by which Spark finds, reports and drops the
 * plan's cache. A subtree that was cut once is always cut again, so that equal DataFrames stay
 * equal.
 */
final class AnalyzedPlanCutter {
  private final SparkSession session;
  private final List<CachedData> largeCaches;
  private final List<CachedData> droppedCaches;
  private final Set<LoopIteration> candidateIterations = new LinkedHashSet<>();

  private AnalyzedPlanCutter(
      SparkSession session, List<CachedData> largeCaches, List<CachedData> droppedCaches) {
    this.session = session;
    this.droppedCaches = droppedCaches;
    this.largeCaches = largeCaches;
  }

  static LogicalPlan replaceLargeCachedSubtreesWithCuts(SparkSession session, LogicalPlan plan) {
    if (!LoopPlanGuardExtension.isEnabled()) {
      return plan;
    }
    List<CachedData> entries = CacheManagerInspector.getEntries(session);
    List<CachedData> droppedEntries =
        DroppedCacheRegistry.getInstance().recordCachesAndFindDroppedInputs(session, entries, plan);
    entries.removeIf(entry -> !CutPolicy.needsAnalyzedCut(session, entry));
    entries.addAll(droppedEntries);
    if (entries.isEmpty() || !plan.resolved()) {
      return plan;
    }
    AnalyzedPlanCutter cutter = new AnalyzedPlanCutter(session, entries, droppedEntries);
    cutter.candidateIterations.addAll(LoopIteration.getFirstIterationOfEachLoop(session));
    CatalystTreeUtils.findNodes(plan, CutRelation.class)
        .forEach(cut -> cutter.candidateIterations.addAll(cut.getIteration().getSuccessors()));
    return cutter.cutBelowRoot(plan);
  }

  private LogicalPlan cutBelowRoot(LogicalPlan root) {
    if (root instanceof Command) {
      // CREATE VIEW and UNCACHE TABLE use their child as a key.
      return CatalystTreeUtils.mapChildren(root, this::cutBelowRoot);
    }
    if (root.canonicalized() instanceof CutRelation) {
      // A view defined in SQL text is first analyzed separately, which cut the node that is now the
      // root.
      return replaceCutsWithHiddenPlans(root);
    }
    if (findMatchingLoopIteration(root) != null || findLargeCacheMatchingPlan(root) != null) {
      return root;
    }
    return CatalystTreeUtils.mapChildrenAndSubqueries(
        root, isAliasViewOrHint(root) ? this::cutBelowRoot : this::cutSubtree);
  }

  private LogicalPlan cutSubtree(LogicalPlan node) {
    if (node instanceof LeafNode) {
      return node;
    }
    if (isAliasViewOrHint(node)) {
      return CatalystTreeUtils.mapChildren(node, this::cutSubtree);
    }
    LogicalPlan cut = cutIfCached(node);
    if (cut != node) {
      return cut;
    }
    LogicalPlan withCutInputs = CatalystTreeUtils.mapChildrenAndSubqueries(node, this::cutSubtree);
    return withCutInputs == node ? node : cutIfCached(withCutInputs);
  }

  private LogicalPlan cutIfCached(LogicalPlan node) {
    LoopIteration iteration = findMatchingLoopIteration(node);
    if (iteration == null) {
      CachedData entry = findLargeCacheMatchingPlan(node);
      if (entry == null
          || node.canonicalized() instanceof CutRelation
          || CacheManagerInspector.isUnloadedCacheWithObservation(entry)) {
        return node;
      }
      boolean isDropped = droppedCaches.stream().anyMatch(dropped -> dropped == entry);
      iteration = LoopIteration.createForAnalyzedCut(session, node, entry, isDropped);
      candidateIterations.add(iteration);
    }
    candidateIterations.addAll(iteration.getSuccessors());
    return CatalystTreeUtils.withHintsOf(node, CutRelation.createAnalyzedCut(node, iteration));
  }

  private @Nullable LoopIteration findMatchingLoopIteration(LogicalPlan node) {
    for (LoopIteration iteration : candidateIterations) {
      if (iteration.matchesPlan(node)) {
        return iteration;
      }
    }
    return null;
  }

  private @Nullable CachedData findLargeCacheMatchingPlan(LogicalPlan node) {
    for (CachedData entry : largeCaches) {
      for (LogicalPlan cachedPlan : CacheManagerInspector.getCacheKeyAndOriginalPlan(entry)) {
        if (cachedPlan.sameResult(node)) {
          return entry;
        }
      }
    }
    return null;
  }

  /**
   * Whether {@code node} is equivalent to its child. Wrappers are not cut, since Spark finds a view
   * by its name.
   */
  private static boolean isAliasViewOrHint(LogicalPlan node) {
    return node instanceof SubqueryAlias || node instanceof View || node instanceof ResolvedHint;
  }

  private static LogicalPlan replaceCutsWithHiddenPlans(LogicalPlan node) {
    return node instanceof CutRelation cut
        ? cut.restoreHiddenPlan()
        : CatalystTreeUtils.mapChildren(node, AnalyzedPlanCutter::replaceCutsWithHiddenPlans);
  }
}
