package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.LruCache;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.jspecify.annotations.Nullable;

/**
 * Records the user's line that defined a column, for findings that the optimizer makes at a later
 * action. Finding a line walks the stack, so small, narrow plans are left out.
 */
@EnabledBy(Setting.RULE_GUARD)
final class ColumnDefinitionSites {
  private static final int MIN_NODES = 4;
  private static final int MIN_ALIASES = 8;
  private static final int MAX_ENTRIES = 10_000;

  private final Map<ExprId, UserCallSite> sites = LruCache.create(MAX_ENTRIES);

  private ColumnDefinitionSites() {}

  static @Nullable UserCallSite findSite(Alias alias) {
    return getSites().get(alias.exprId());
  }

  @Hook(type = "org.apache.spark.sql.catalyst.analysis.Analyzer", after = "executeAndCheck")
  static void recordSite(Call call) {
    if (!(call.result() instanceof Project project)) {
      return;
    }
    List<Alias> aliases = CatalystTreeUtils.getAliases(project);
    if (aliases.size() >= MIN_ALIASES
        || (aliases.stream().anyMatch(PushdownGrowthEstimator::hasMultipleColumnReferences)
            && CatalystTreeUtils.hasAtLeastNodeCount(project, MIN_NODES))) {
      UserCallSite site = StokerRuntime.findUserCallSite();
      if (site != null) {
        aliases.forEach(alias -> getSites().putIfAbsent(alias.exprId(), site));
      }
    }
  }

  private static Map<ExprId, UserCallSite> getSites() {
    return StokerRuntime.getContextState()
        .get(ColumnDefinitionSites.class, ColumnDefinitionSites::new)
        .sites;
  }
}
