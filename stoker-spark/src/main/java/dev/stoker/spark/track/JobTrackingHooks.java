package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.scheduler.JobWaiter;

/** Records each scope's jobs on submission, since listener events would arrive too late. */
public final class JobTrackingHooks {
  private final Map<Scope, Set<Integer>> jobIdsByScope = new ConcurrentHashMap<>();

  private JobTrackingHooks() {}

  public static Set<Integer> getJobIds(Scope scope) {
    return getInstance().jobIdsByScope.getOrDefault(scope, Set.of());
  }

  public static int removeScopeAndGetJobCount(Scope scope) {
    int jobCount = getJobIds(scope).size();
    getInstance().jobIdsByScope.remove(scope);
    return jobCount;
  }

  @Hook(
      type = "org.apache.spark.scheduler.DAGScheduler",
      after = {"submitJob", "submitMapStage"})
  static void recordSubmittedJob(Call call) {
    Scope owner = ScopeResolver.getCurrentScope();
    if (owner != Scope.RUN && call.result() instanceof JobWaiter<?> job) {
      getInstance()
          .jobIdsByScope
          .computeIfAbsent(owner, scope -> ConcurrentHashMap.newKeySet())
          .add(job.jobId());
      ResourceUsage.updateCurrentScopeUsage(usage -> usage.jobCount.incrementAndGet());
    }
  }

  /** Belongs to the run state, since a test that stops its context still reports its job count. */
  private static JobTrackingHooks getInstance() {
    return StokerRuntime.getRunState().get(JobTrackingHooks.class, JobTrackingHooks::new);
  }
}
