package dev.stoker.spark.plan;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** Builds {@code plan-explosion} findings, each with only the fixes that apply to the loop. */
final class PlanExplosionFindingFactory {
  private static final String PLUGIN_SETTING = "spark.plugins=dev.stoker.StokerPlugin";
  private static final String PLUGIN_FIX = " Or run the job with " + PLUGIN_SETTING + ".";
  private static final String CHECKPOINT_FIX =
      "Call checkpoint() or localCheckpoint() on each iteration's result, or write it and read it back.";
  private static final String WRITE_AND_READ_FIX =
      "Write each iteration's result and read it back. checkpoint() is not enough: it keeps the join's"
          + " size estimate, whose length doubles each iteration.";
  private static final String SQL_VIEW_FIX =
      " Even then, Spark analyzes a view defined in SQL again for each use: create the views with"
          + " createOrReplaceTempView(), or set spark.sql.legacy.storeAnalyzedPlanForView=true.";

  /** Below this size ratio between the last two iterations, growth counts as linear. */
  private static final double MIN_EXPONENTIAL_RATIO = 1.5;

  private PlanExplosionFindingFactory() {}

  /**
   * @param iterationPlan the plan of one iteration, with cuts where it reads earlier iterations
   * @param growth the node count of each iteration, oldest first
   */
  static Finding.Builder buildCachedLoopFinding(
      LogicalPlan iterationPlan, LoopIteration previousIteration, List<Long> growth) {
    // If an iteration has several caches, only the earlier iterations show its whole structure.
    PlanSizeTree previousSizes = PlanSizeTree.measure(previousIteration.getPlan());
    boolean reusesResult =
        CatalystTreeUtils.findNodes(iterationPlan, CutRelation.class).size() > 1
            || previousSizes.hasMultipleBranchingSubtrees();
    String fix;
    if (joinsTwoCuts(iterationPlan) || previousSizes.hasMultipleBranchingJoins()) {
      fix = WRITE_AND_READ_FIX;
    } else if (reusesResult) {
      fix = CHECKPOINT_FIX + " Turning adaptive execution off only delays this.";
    } else if (getGrowthRatio(growth) >= MIN_EXPONENTIAL_RATIO) {
      fix =
          "Move cache() out of the loop, or set spark.sql.adaptive.enabled=false, or replace"
              + " cache() with checkpoint().";
    } else {
      fix = "Move cache() out of the loop, or call checkpoint() every few iterations.";
    }
    String message =
        "This loop caches a plan that %s. Stoker cut it; stock Spark would soon run out of %s."
            .formatted(
                describeGrowth(growth),
                getGrowthRatio(growth) >= MIN_EXPONENTIAL_RATIO ? "heap" : "stack");
    fix +=
        PLUGIN_FIX
            + (reusesResult && readsSqlTextView(previousIteration.getPlan()) ? SQL_VIEW_FIX : "");
    return Finding.of(KindIds.PLAN_EXPLOSION, message).fix(fix).growth(growth);
  }

  static Finding.Builder buildUncachedLoopFinding(List<Long> growth, boolean hasSelfJoin) {
    String message =
        "This plan uses each iteration's result more than once, and %s. Stoker found no cache to cut at."
            .formatted(describeGrowth(growth));
    String cacheFix = " Or cache() it and run the job with " + PLUGIN_SETTING + ".";
    return Finding.of(KindIds.PLAN_EXPLOSION, message)
        .fix((hasSelfJoin ? WRITE_AND_READ_FIX : CHECKPOINT_FIX) + cacheFix)
        .growth(growth);
  }

  static Finding.Builder buildDroppedCacheFinding(LoopIteration iteration) {
    PlanSizeTree sizes = PlanSizeTree.measure(iteration.getPlan());
    String message =
        String.format(
            Locale.ROOT,
            "This loop drops each iteration's cache before the next one reads it, so stock Spark would plan and compute all %,d nodes again. Stoker cut the plan.",
            sizes.nodeCount());
    String cause =
        CatalystTreeUtils.findNodes(iteration.getPlan(), View.class).isEmpty()
            ? ""
            : "Replacing a view drops the caches that read it. ";
    return Finding.of(KindIds.PLAN_EXPLOSION, message)
        .fix(
            cause
                + (sizes.hasMultipleBranchingJoins() ? WRITE_AND_READ_FIX : CHECKPOINT_FIX)
                + PLUGIN_FIX)
        .growth(sizes.findBranchingSubtrees().stream().map(PlanSizeTree::nodeCount).toList());
  }

  static Finding.Builder buildSizeEstimateFinding(int digitCount) {
    String message =
        String.format(
            Locale.ROOT,
            "This loop joins its own checkpoints, and the size estimate has reached %,d digits."
                + " Stoker capped it; stock Spark would soon spend all its time multiplying.",
            digitCount);
    return Finding.of(KindIds.PLAN_EXPLOSION, message).fix(WRITE_AND_READ_FIX + PLUGIN_FIX);
  }

  private static String describeGrowth(List<Long> growth) {
    long lastNodeCount = growth.get(growth.size() - 1);
    String rate =
        getGrowthRatio(growth) >= MIN_EXPONENTIAL_RATIO
            ? String.format(Locale.ROOT, "%.1fx", getGrowthRatio(growth))
            : String.format(
                Locale.ROOT, "by %,d nodes", lastNodeCount - growth.get(growth.size() - 2));
    return String.format(
        Locale.ROOT,
        "grows %s each iteration, to %,d nodes after %d iterations",
        rate,
        lastNodeCount,
        growth.size());
  }

  private static double getGrowthRatio(List<Long> growth) {
    return (double) growth.get(growth.size() - 1) / growth.get(growth.size() - 2);
  }

  private static boolean joinsTwoCuts(LogicalPlan iterationPlan) {
    return CatalystTreeUtils.findNodes(iterationPlan, Join.class).stream()
        .anyMatch(join -> containsCut(join.left()) && containsCut(join.right()));
  }

  private static boolean readsSqlTextView(LogicalPlan plan) {
    return CatalystTreeUtils.findNodes(plan, View.class).stream()
        .anyMatch(view -> !view.isTempViewStoringAnalyzedPlan());
  }

  private static boolean containsCut(LogicalPlan plan) {
    return !CatalystTreeUtils.findNodes(plan, CutRelation.class).isEmpty();
  }
}
