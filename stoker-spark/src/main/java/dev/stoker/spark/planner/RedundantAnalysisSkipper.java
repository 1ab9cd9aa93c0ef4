package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.EnabledBy;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Each transformation of a DataFrame runs three passes over every expression of its whole plan.
 * This skips a pass where the plan's {@link SubtreeSummary} shows that it has nothing to find.
 */
@EnabledBy(Setting.INCREMENTAL_ANALYSIS)
final class RedundantAnalysisSkipper {
  /** Below this, a pass costs less than the summary. */
  private static final int MIN_NODES = 16;

  private static final String ANALYSIS = "org.apache.spark.sql.catalyst.analysis.";

  private RedundantAnalysisSkipper() {}

  @Hook(
      type = ANALYSIS + "DeduplicateRelations$",
      before = "apply",
      descriptor = "\\(L[^;]*/LogicalPlan;\\).*")
  static void skipDeduplication(Call call) {
    LogicalPlan plan = call.getArgument(0);
    if (areAllUnanalyzedNodesUnary(plan)
        && isLargePlanWithoutCheckedElements(plan)
        && !SubtreeSummary.forPlan(plan).hasDuplicateIds()) {
      call.setResult(plan);
    }
  }

  @Hook(
      type = "org.apache.spark.sql.execution.datasources.PreReadCheck$",
      before = "apply",
      descriptor = "\\(L[^;]*/LogicalPlan;\\)V")
  static void skipInputFileCheck(Call call) {
    skipCheckIfRedundant(call);
  }

  @Hook(type = ANALYSIS + "CheckAnalysis", before = "checkCollectedMetrics")
  static void skipObservationCheck(Call call) {
    skipCheckIfRedundant(call);
  }

  private static void skipCheckIfRedundant(Call call) {
    if (isLargePlanWithoutCheckedElements(call.getArgument(0))) {
      call.setResult(null);
    }
  }

  private static boolean isLargePlanWithoutCheckedElements(LogicalPlan plan) {
    return CatalystTreeUtils.hasAtLeastNodeCount(plan, MIN_NODES)
        && !SubtreeSummary.forPlan(plan).hasCheckedElements();
  }

  /** The rule also resolves conflicts between the inputs of a node that is not analyzed yet. */
  private static boolean areAllUnanalyzedNodesUnary(LogicalPlan plan) {
    LogicalPlan node = plan;
    while (!node.analyzed()) {
      List<LogicalPlan> children = CatalystTreeUtils.getChildren(node);
      if (children.size() != 1 || node instanceof Command) {
        return false;
      }
      node = children.get(0);
    }
    return true;
  }
}
