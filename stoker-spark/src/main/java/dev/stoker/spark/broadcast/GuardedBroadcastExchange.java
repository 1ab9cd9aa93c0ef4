package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.GeneratedPlanNodeSubclass;
import dev.stoker.spark.compat.PlanNodeMethodOverrides;
import java.lang.invoke.MethodHandles;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.collection.immutable.Map;
import scala.math.BigInt;

/**
 * A broadcast exchange whose memory use is tracked. A rejected broadcast still completes, so that
 * AQE continues, and throws {@link BroadcastTooLargeException} when its value is read.
 */
final class GuardedBroadcastExchange extends PlanNodeMethodOverrides<BroadcastExchangeExec> {
  static final GeneratedPlanNodeSubclass<BroadcastExchangeExec, GuardedBroadcastExchange> SUBCLASS =
      new GeneratedPlanNodeSubclass<>(
          MethodHandles.lookup(), BroadcastExchangeExec.class, GuardedBroadcastExchange.class);

  private final MemoryTrackedBroadcastRunner broadcast;

  GuardedBroadcastExchange(BroadcastExchangeExec node) {
    super(node);
    broadcast = new MemoryTrackedBroadcastRunner(node.mode(), node.child());
  }

  public Future<Broadcast<Object>> relationFuture() {
    return broadcast.start();
  }

  public scala.concurrent.Future<Broadcast<Object>> completionFuture() {
    return broadcast.getCompletionFuture();
  }

  public Broadcast<?> doExecuteBroadcast() {
    Broadcast<?> relation = invokeSuper("doExecuteBroadcast");
    BroadcastRejection rejection = broadcast.getRejection();
    if (rejection != null) {
      throw new BroadcastTooLargeException(rejection, node.child());
    }
    return relation;
  }

  /** Omits the row count of a rejected broadcast: it is partial, and AQE removes limits by it. */
  public Statistics runtimeStatistics() {
    Statistics measured = invokeSuper("runtimeStatistics");
    BroadcastRejection rejection = broadcast.getRejection();
    return rejection == null
        ? measured
        : measured.copy(
            BigInt.apply(rejection.requiredBytes()),
            Option.empty(),
            measured.attributeStats(),
            measured.isRuntime());
  }

  public Map<String, SQLMetric> metrics() {
    return broadcast.getExchange().metrics();
  }

  /** Identifies the job that Spark cancels on a timeout. */
  public UUID runId() {
    return broadcast.getExchange().runId();
  }
}
