package dev.stoker.spark.lineage;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.JobSubmitted;
import org.apache.spark.scheduler.MapStageSubmitted;
import org.apache.spark.scheduler.Task;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.util.EventLoop;
import scala.reflect.ClassTag;

/**
 * Gives the scheduler and the tasks of a local context a large stack while a job with a deep
 * lineage is active. At any other time they run on Spark's own threads.
 */
@EnabledBy(Setting.STACK_GUARD)
final class StackGuard {
  /**
   * 0 if the default stack is enough. It is lowered only when a job is submitted, because a task of
   * a cancelled job can still start. Only the scheduler's thread writes it.
   */
  private volatile long requiredStackBytes;

  private StackGuard() {}

  private static StackGuard getState() {
    return StokerRuntime.getContextState().get(StackGuard.class, StackGuard::new);
  }

  /** The scheduler recurses to find preferred locations, submit stages and serialize their code. */
  @Hook(
      type = "org.apache.spark.scheduler.DAGSchedulerEventProcessLoop",
      before = "onReceive",
      descriptor = "\\(Lorg/apache/spark/scheduler/DAGSchedulerEvent;\\)V")
  static void runSchedulerEventOnLargeStackIfRequired(Call call) {
    if (LargeStackThread.isCurrent()) {
      return;
    }
    Object event = call.getArgument(0);
    if (event instanceof JobSubmitted job) {
      updateRequiredStack(job.finalRDD());
    } else if (event instanceof MapStageSubmitted stage) {
      updateRequiredStack(stage.dependency().rdd());
    }
    runOnLargeStackIfRequired(call, () -> call.<EventLoop<Object>>getTarget().onReceive(event));
  }

  /** A task holds its partition, and the partition of a union or a zip holds its parents'. */
  @Hook(type = "org.apache.spark.serializer.JavaSerializerInstance", before = "serialize")
  static void serializeTaskOnLargeStackIfRequired(Call call) {
    if (call.getNullableArgument(0) instanceof Task<?> task && !LargeStackThread.isCurrent()) {
      long stackBytes = getState().requiredStackBytes;
      if (stackBytes > 0) {
        SerializerInstance serializer = call.getTarget();
        ClassTag<Object> classTag = call.getArgument(1);
        LargeStackThread.runHookedCallOnLargeStack(
            call, stackBytes, () -> serializer.serialize(task, classTag));
      }
    }
  }

  /** A task recurses to deserialize its RDD and to compute it. */
  @Hook(type = "org.apache.spark.executor.Executor$TaskRunner", before = "run")
  static void runTaskOnLargeStackIfRequired(Call call) {
    if (!LargeStackThread.isCurrent()) {
      runOnLargeStackIfRequired(call, call.<Runnable>getTarget());
    }
  }

  private static void updateRequiredStack(RDD<?> finalRdd) {
    if (!finalRdd.context().isLocal()) {
      // An overflow in the scheduler fails one job, and one in a remote task ends its executor.
      return;
    }
    int depth = new RddLineageDepths(finalRdd).getDepth();
    long stackBytes =
        LargeStackThread.exceedsDefaultStack(depth, RddLineageDepths.SAFE_DEPTH)
            ? LargeStackThread.computeStackBytes(depth)
            : 0;
    StackGuard state = getState();
    long activeJobStackBytes = state.requiredStackBytes;
    if (activeJobStackBytes > 0 && finalRdd.context().dagScheduler().activeJobs().isEmpty()) {
      activeJobStackBytes = 0;
    }
    state.requiredStackBytes = Math.max(stackBytes, activeJobStackBytes);
  }

  private static void runOnLargeStackIfRequired(Call call, Runnable method) {
    long stackBytes = getState().requiredStackBytes;
    if (stackBytes > 0) {
      LargeStackThread.runHookedVoidCallOnLargeStack(call, stackBytes, method);
    }
  }
}
