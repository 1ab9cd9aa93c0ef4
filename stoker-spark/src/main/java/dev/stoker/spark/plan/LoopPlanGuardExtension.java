package dev.stoker.spark.plan;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.StokerRuntime;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Function1;

/**
 * Bounds the plan of a loop that caches each iteration. See {@code docs/loops.md}.
 *
 * <p>In the optimizer, {@link CacheScanCutRewriter} replaces a cache with a {@link CutRelation} (a
 * scan cut) and binds it to a {@link CutRowSource}, which {@link CutScanExec} reads. In the
 * analyzer, {@link AnalyzedPlanCutter} hides a cached subtree behind a cut (an analyzed cut).
 * {@link CutPolicy} decides when each happens.
 */
public final class LoopPlanGuardExtension {
  private LoopPlanGuardExtension() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(
        ScalaInterop.toFunction(
            (SparkSession session) -> (SparkStrategy) new CutScanStrategy(session)));
    extensions.injectPreCBORule(
        createRuleBuilder(CacheScanCutRewriter::insertScanCutsAndBindRowSources));
    extensions.injectResolutionRule(
        createRuleBuilder(
            (session, plan) ->
                CutHiddenColumnResolver.restoreSubtreesHidingReferencedColumns(plan)));
    // A plan that was analyzed before its input was cached is cut when it becomes a cache key or
    // runs.
    extensions.injectPlanNormalizationRule(
        createRuleBuilder(AnalyzedPlanCutter::replaceLargeCachedSubtreesWithCuts));
    extensions.injectPostHocResolutionRule(
        createRuleBuilder(
            (session, plan) -> {
              LogicalPlan cut =
                  AnalyzedPlanCutter.replaceLargeCachedSubtreesWithCuts(session, plan);
              if (isEnabled()) {
                UncachedPlanGrowthDetector.reportIfExponential(session, cut);
              }
              return cut;
            }));
  }

  /** Applies only to new cuts: a DataFrame that already contains one must keep working. */
  static boolean isEnabled() {
    return StokerRuntime.getSettings().isEnabled(Setting.PLAN_GUARD);
  }

  private static Function1<SparkSession, Rule<LogicalPlan>> createRuleBuilder(
      BiFunction<SparkSession, LogicalPlan, LogicalPlan> body) {
    return ScalaInterop.toFunction((SparkSession session) -> new FailSafeRule(session, body));
  }

  private static final class FailSafeRule extends Rule<LogicalPlan> {
    private final SparkSession session;
    private final BiFunction<SparkSession, LogicalPlan, LogicalPlan> body;

    FailSafeRule(SparkSession session, BiFunction<SparkSession, LogicalPlan, LogicalPlan> body) {
      this.session = session;
      this.body = body;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      try {
        return body.apply(session, plan);
      } catch (RuntimeException | LinkageError e) {
        StokerRuntime.logInternalError("plan guard", e);
        return plan;
      }
    }
  }
}
