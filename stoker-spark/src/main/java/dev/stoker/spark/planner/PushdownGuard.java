package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.EnabledBy;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Where pushing a query's predicates down would make them too large to optimize, keeps each above
 * the projections that would multiply it.
 */
@EnabledBy(Setting.RULE_GUARD)
final class PushdownGuard {
  /** Spark takes over half a minute for predicates of this size. */
  private static final int MAX_REPEATED_NODES = 100_000;

  private static final int MIN_NODES = 6;
  private static final String OPTIMIZER = "org.apache.spark.sql.catalyst.optimizer.";

  /** The columns that no predicate may be inlined through, while a rule runs on this thread. */
  private static final ThreadLocal<Set<ExprId>> BLOCKED_COLUMNS = new ThreadLocal<>();

  private PushdownGuard() {}

  @Hook(
      type = {OPTIMIZER + "PushDownPredicates$", OPTIMIZER + "PushPredicateThroughNonJoin$"},
      before = "apply",
      after = "apply",
      descriptor = "\\(L[^;]*/LogicalPlan;\\).*")
  static void selectColumnsToBlockFromPushdown(Call call) {
    try {
      if (BLOCKED_COLUMNS.get() != null && call.result() instanceof LogicalPlan result) {
        call.setResult(
            new HeldFilterSplitter(PushdownGuard::usesBlockedColumn).splitHeldFilters(result));
      }
    } finally {
      BLOCKED_COLUMNS.remove();
    }
    LogicalPlan plan = call.getArgument(0);
    if (call.hasCompleted() || !CatalystTreeUtils.hasAtLeastNodeCount(plan, MIN_NODES)) {
      return;
    }
    List<Alias> aliases =
        PushdownGrowthEstimator.findAliasesExceedingNodeLimit(plan, MAX_REPEATED_NODES);
    if (!aliases.isEmpty()) {
      BLOCKED_COLUMNS.set(aliases.stream().map(Alias::exprId).collect(Collectors.toSet()));
      BoundedRuleReporter.reportPredicateGrowth(aliases, MAX_REPEATED_NODES);
    }
  }

  @Hook(
      type = OPTIMIZER + "PushPredicateThroughNonJoin$",
      before = {
        "canPushThroughCondition",
        "org$apache$spark$sql$catalyst$optimizer$PushPredicateThroughNonJoin$$canPushThroughCondition"
      })
  static void preventPushdownThroughBlockedColumns(Call call) {
    if (usesBlockedColumn(call.getArgument(1))) {
      call.setResult(false);
    }
  }

  private static boolean usesBlockedColumn(Expression condition) {
    Set<ExprId> blockedColumns = BLOCKED_COLUMNS.get();
    return blockedColumns != null
        && ScalaInterop.<Attribute>toJavaList(condition.references()).stream()
            .anyMatch(column -> blockedColumns.contains(column.exprId()));
  }
}
