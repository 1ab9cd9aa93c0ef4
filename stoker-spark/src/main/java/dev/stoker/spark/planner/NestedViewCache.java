package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.run.EnabledBy;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.jspecify.annotations.Nullable;

/**
 * Spark parses and analyzes a view that is defined in SQL text for each reference, so n views that
 * each read the previous one twice take 2^n analyses. Within one outermost view, this analyzes each
 * once. Spark then renews the ids of the copies, as it does for a self-join of a DataFrame.
 */
@EnabledBy(Setting.INCREMENTAL_ANALYSIS)
final class NestedViewCache {
  /** Ordinary nesting stays below one of these limits, and is left to Spark. */
  private static final int MIN_ANALYSES = 128;

  private static final int MIN_DEPTH = 10;

  private static final String RESOLVE_VIEWS =
      "org$apache$spark$sql$catalyst$analysis$Analyzer$ResolveRelations$$resolveViews";
  private static final ThreadLocal<NestedViewCache> CURRENT = new ThreadLocal<>();

  /** Spark limits the nesting depth, so a view may resolve at one depth and fail at another. */
  private record Key(Object definition, boolean isTemporary, @Nullable Object options, int depth) {}

  private final Call outermostCall;
  private final Map<Key, LogicalPlan> resolvedViews = new HashMap<>();
  private int analysisCount;
  private int maxDepth;

  private NestedViewCache(Call outermostCall) {
    this.outermostCall = outermostCall;
  }

  @Hook(
      type = "org.apache.spark.sql.catalyst.analysis.Analyzer$ResolveRelations$",
      before = RESOLVE_VIEWS,
      after = RESOLVE_VIEWS)
  static void reuseResolvedView(Call call) {
    if (!(call.getArgument(0) instanceof View view) || view.child().resolved()) {
      return;
    }
    NestedViewCache cache = CURRENT.get();
    if (cache == null) {
      if (!call.hasCompleted()) {
        CURRENT.set(new NestedViewCache(call));
      }
    } else if (cache.outermostCall == call) {
      CURRENT.remove();
    } else if (!call.hasCompleted()) {
      cache.analysisCount++;
      cache.maxDepth = Math.max(cache.maxDepth, AnalysisContext.get().nestedViewDepth() + 1);
      LogicalPlan resolved =
          cache.exceedsAnalysisCountAndDepthLimits()
              ? cache.resolvedViews.get(createKey(call, view))
              : null;
      if (resolved != null) {
        call.setResult(resolved);
      }
    } else if (cache.exceedsAnalysisCountAndDepthLimits()
        && !call.skipped()
        && call.result() instanceof LogicalPlan resolved
        && isResolvedPlanSafeToReuse(resolved)) {
      cache.resolvedViews.put(createKey(call, view), resolved);
    }
  }

  private boolean exceedsAnalysisCountAndDepthLimits() {
    return analysisCount > MIN_ANALYSES && maxDepth >= MIN_DEPTH;
  }

  private static Key createKey(Call call, View view) {
    Object options = call.getArgumentCount() > 1 ? call.getNullableArgument(1) : null;
    return new Key(
        view.desc(), view.isTempView(), options, AnalysisContext.get().nestedViewDepth());
  }

  /** Each analysis draws its own random seeds, and numbers its own common table expressions. */
  private static boolean isResolvedPlanSafeToReuse(LogicalPlan plan) {
    return CatalystTreeUtils.findNodes(plan, LogicalPlan.class).stream()
        .allMatch(
            node -> node.deterministic() && !(node instanceof Sample || node instanceof WithCTE));
  }
}
