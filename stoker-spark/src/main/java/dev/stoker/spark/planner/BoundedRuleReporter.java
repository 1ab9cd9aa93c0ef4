package dev.stoker.spark.planner;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;

/** Reports each optimizer rule that a guard bounded, at the line that defined the columns. */
final class BoundedRuleReporter {

  /** A rule runs many times for one query, and a DataFrame is part of many queries. */
  private final Set<ExprId> reportedColumns = ConcurrentHashMap.newKeySet();

  private BoundedRuleReporter() {}

  static void reportConstraintGrowth(List<Alias> aliases, double copyCount) {
    Alias alias = aliases.get(aliases.size() - 1);
    String message =
        String.format(
            Locale.ROOT,
            "InferFiltersFromConstraints would derive %s constraints from a projection with %,d aliases, such as %s: each alias doubles a constraint that uses its column. Stoker bounded the rule for this query.",
            formatCount(copyCount),
            aliases.size(),
            alias.name());
    String fix =
        "Set spark.sql.constraintPropagation.enabled=false for this job, or add the aliases before the filter or expression that uses many of these columns.";
    reportOnce(Finding.of(KindIds.PLAN_EXPLOSION, message).fix(fix), alias, aliases);
  }

  static void reportPredicateGrowth(List<Alias> aliases, int maxNodes) {
    Alias alias = aliases.get(0);
    String message =
        String.format(
            Locale.ROOT,
            "PushDownPredicates would grow this query's filters past %,d nodes: column %s is rewritten from several uses of earlier values, and each rewrite multiplies a filter above it. Stoker bounded the rule for this query.",
            maxNodes,
            alias.name());
    String fix =
        "Call localCheckpoint() every few rewrites, or write the rewrites as one aggregate() or UDF. Or set spark.sql.optimizer.excludedRules="
            + "org.apache.spark.sql.catalyst.optimizer.PushDownPredicates for this job.";
    reportOnce(Finding.of(KindIds.PLAN_EXPLOSION, message).fix(fix), alias, aliases);
  }

  private static void reportOnce(
      Finding.Builder finding, Alias locatedAlias, List<Alias> involvedAliases) {
    PlanningTimer.suppressSlowPlanningFinding();
    Set<ExprId> reported =
        StokerRuntime.getContextState()
            .get(BoundedRuleReporter.class, BoundedRuleReporter::new)
            .reportedColumns;
    boolean isNew = !reported.contains(locatedAlias.exprId());
    involvedAliases.forEach(alias -> reported.add(alias.exprId()));
    reported.add(locatedAlias.exprId());
    if (isNew) {
      UserCallSite site = ColumnDefinitionSites.findSite(locatedAlias);
      StokerRuntime.reportFinding(finding, site == null ? StokerRuntime.findUserCallSite() : site);
    }
  }

  private static String formatCount(double count) {
    return count > 1e12 ? "over a trillion" : String.format(Locale.ROOT, "%,.0f", count);
  }
}
