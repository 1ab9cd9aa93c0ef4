package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.RuleMetricsAccessor;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Reports a test that spends most of its time planning large queries. Small plans are not timed,
 * since their analysis is slow only where it lists files or opens a catalog.
 */
public final class PlanningTimer {
  private static final int MIN_NODES = 50;
  private static final Duration MIN_REPORTED_TIME = Duration.ofSeconds(3);
  private static final String REPLANNING =
      "adaptive execution, which plans the query again after each stage";
  private static final String CATALYST = "org.apache.spark.sql.catalyst.";

  /** The outermost timed call of this thread. A subquery or view is planned inside another call. */
  private static final ThreadLocal<TimedCall> CURRENT_CALL = new ThreadLocal<>();

  private record TimedCall(Call call, long startNanos) {}

  /** Guarded by its own lock. */
  private static final class ScopeTimes {
    final Map<String, Long> initialRuleNanos = RuleMetricsAccessor.getNanosByRule();
    final Map<UserCallSite, Long> analysisNanosBySite = new HashMap<>();
    long totalNanos;
    long replanningNanos;
    boolean isExplained;
  }

  private final Map<Scope, ScopeTimes> timesByScope = new ConcurrentHashMap<>();

  private PlanningTimer() {}

  /** Suppresses the current scope's finding, since a {@code plan-explosion} names the cause. */
  static void suppressSlowPlanningFinding() {
    ScopeTimes times = getOrCreateCurrentScopeTimes();
    synchronized (times) {
      times.isExplained = true;
    }
  }

  public static void reportIfSlow(Scope scope) {
    ScopeTimes times = getTimesByScope().remove(scope);
    if (times == null) {
      return;
    }
    synchronized (times) {
      long scopeNanos = TimeUnit.MILLISECONDS.toNanos(scope.getElapsedMillis());
      long planningNanos = Math.min(times.totalNanos, scopeNanos);
      if (times.isExplained
          || planningNanos < MIN_REPORTED_TIME.toNanos()
          || 2 * planningNanos < scopeNanos) {
        return;
      }
      Map<String, Long> ruleNanos = RuleMetricsAccessor.getNanosByRule();
      ruleNanos.replaceAll((rule, nanos) -> nanos - times.initialRuleNanos.getOrDefault(rule, 0L));
      ruleNanos.put(REPLANNING, times.replanningNanos);
      Map.Entry<String, Long> slowest =
          Collections.max(ruleNanos.entrySet(), Map.Entry.comparingByValue());
      String message =
          String.format(
              Locale.ROOT,
              "Planning took %.1f s of %.1f s. The slowest rule, at %.1f s, is %s.",
              planningNanos / 1e9,
              scopeNanos / 1e9,
              slowest.getValue() / 1e9,
              slowest.getKey().replaceFirst(".*[.$](?=\\w)", ""));
      UserCallSite site =
          times.analysisNanosBySite.entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse(null);
      StokerRuntime.reportFinding(
          Finding.of(KindIds.SLOW_PLANNING, message).test(scope.name()), site);
    }
  }

  @Hook(
      type = CATALYST + "analysis.Analyzer",
      before = "executeAndCheck",
      after = "executeAndCheck")
  static void timeAnalysis(Call call) {
    long nanos = timeOutermostPlanningCall(call);
    UserCallSite site = nanos == 0 ? null : StokerRuntime.findUserCallSite();
    if (site != null) {
      ScopeTimes times = getOrCreateCurrentScopeTimes();
      synchronized (times) {
        times.analysisNanosBySite.merge(site, nanos, Long::sum);
      }
    }
  }

  @Hook(
      type = CATALYST + "rules.RuleExecutor",
      before = "executeAndTrack",
      after = "executeAndTrack")
  static void timeOptimization(Call call) {
    timeOutermostPlanningCall(call);
  }

  @Hook(
      type = "org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec",
      before = "reOptimize",
      after = "reOptimize")
  static void timeReplanning(Call call) {
    long nanos = timeOutermostPlanningCall(call);
    if (nanos > 0) {
      ScopeTimes times = getOrCreateCurrentScopeTimes();
      synchronized (times) {
        times.replanningNanos += nanos;
      }
    }
  }

  /** Returns the duration that it added to the scope, or 0 unless a timed call has just ended. */
  private static long timeOutermostPlanningCall(Call call) {
    TimedCall current = CURRENT_CALL.get();
    if (current == null
        && !call.hasCompleted()
        && call.getArgument(0) instanceof LogicalPlan plan
        && CatalystTreeUtils.hasAtLeastNodeCount(plan, MIN_NODES)) {
      getOrCreateCurrentScopeTimes();
      CURRENT_CALL.set(new TimedCall(call, System.nanoTime()));
    } else if (current != null && current.call() == call) {
      CURRENT_CALL.remove();
      long nanos = System.nanoTime() - current.startNanos();
      ScopeTimes times = getOrCreateCurrentScopeTimes();
      synchronized (times) {
        times.totalNanos += nanos;
      }
      return nanos;
    }
    return 0;
  }

  private static ScopeTimes getOrCreateCurrentScopeTimes() {
    return getTimesByScope()
        .computeIfAbsent(ScopeResolver.getCurrentScope(), scope -> new ScopeTimes());
  }

  private static Map<Scope, ScopeTimes> getTimesByScope() {
    return StokerRuntime.getRunState().get(PlanningTimer.class, PlanningTimer::new).timesByScope;
  }
}
