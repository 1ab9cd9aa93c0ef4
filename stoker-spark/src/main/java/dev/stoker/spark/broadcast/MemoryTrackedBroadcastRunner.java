package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.ScalaInterop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.jspecify.annotations.Nullable;
import scala.concurrent.ExecutionContext;
import scala.concurrent.ExecutionContext$;
import scala.reflect.ClassTag$;
import scala.util.Success;
import scala.util.Try;

/** Runs a stock exchange over tracked rows, and completes normally if the broadcast is rejected. */
final class MemoryTrackedBroadcastRunner {
  private static final ExecutionContext SAME_THREAD =
      ExecutionContext$.MODULE$.fromExecutor(Runnable::run);

  private final BroadcastMemoryTracker tracker;
  private final BroadcastExchangeExec exchange;
  private final CompletableFuture<Broadcast<Object>> relationFuture =
      new CompletableFuture<>() {
        @Override
        public boolean cancel(boolean interrupt) {
          boolean cancelled = super.cancel(interrupt);
          exchange.relationFuture().cancel(interrupt);
          return cancelled;
        }
      };
  private scala.concurrent.@Nullable Future<Broadcast<Object>> completionFuture;

  MemoryTrackedBroadcastRunner(BroadcastMode mode, SparkPlan buildPlan) {
    tracker = new BroadcastMemoryTracker(mode);
    exchange =
        new BroadcastExchangeExec(
            mode,
            BroadcastRowCollector.createCollectorPlanNode(buildPlan, tracker, this::getJobTag));
  }

  BroadcastExchangeExec getExchange() {
    return exchange;
  }

  /** Returns null unless the broadcast has been rejected. */
  @Nullable BroadcastRejection getRejection() {
    return tracker.getRejection();
  }

  Future<Broadcast<Object>> start() {
    getCompletionFuture();
    var unused = exchange.relationFuture();
    return relationFuture;
  }

  synchronized scala.concurrent.Future<Broadcast<Object>> getCompletionFuture() {
    if (completionFuture == null) {
      completionFuture =
          exchange
              .completionFuture()
              .transform(ScalaInterop.toFunction(this::completeRelationFuture), SAME_THREAD);
    }
    return completionFuture;
  }

  private String getJobTag() {
    return exchange.jobTag();
  }

  private Try<Broadcast<Object>> completeRelationFuture(Try<Broadcast<Object>> outcome) {
    Throwable failure = outcome.isFailure() ? outcome.failed().get() : null;
    tracker.releaseBatchesAndHeapLock(failure);
    if (failure != null && tracker.getRejection() == null) {
      relationFuture.completeExceptionally(failure);
      return outcome;
    }
    Broadcast<Object> relation = failure == null ? outcome.get() : new RejectedBroadcast();
    relationFuture.complete(relation);
    return new Success<>(relation);
  }

  /** A placeholder for the relation. AQE compares its value with Spark's special relations. */
  private static final class RejectedBroadcast extends Broadcast<Object> {
    RejectedBroadcast() {
      super(-1, ClassTag$.MODULE$.Any());
    }

    @Override
    public Object getValue() {
      return this;
    }

    @Override
    public void doUnpersist(boolean blocking) {}

    @Override
    public void doDestroy(boolean blocking) {}
  }
}
