package dev.stoker.spark.lineage;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import dev.stoker.spark.run.DefaultStackSize;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/**
 * Some methods of an RDD call themselves on its parents, on the user's thread. These hooks count
 * the nested calls, and continue on a large stack before that thread's stack is full.
 */
@PartOfFeature(StackGuard.class)
final class RddRecursionHooks {
  private static final String RDD_CLASS = "org.apache.spark.rdd.RDD";

  /** For each megabyte of stack. A call takes about ten frames. */
  private static final int SAFE_CALL_DEPTH = 200;

  /** From this call depth, {@code doCheckpoint} overflows a 1 MB stack. */
  private static final int OVERFLOWING_DEPTH_PER_MEGABYTE = 1000;

  /** Shared by a thread and the {@link LargeStackThread} that it waits for. */
  private static final class Recursion {
    int depth;
    int maxDepth;
  }

  private static final ThreadLocal<Recursion> RECURSION = ThreadLocal.withInitial(Recursion::new);

  private RddRecursionHooks() {}

  @Hook(type = RDD_CLASS, before = "partitions", after = "partitions")
  static void preventStackOverflowInPartitions(Call call) {
    trackDepthAndSwitchToLargeStack(call, RDD::partitions);
  }

  @Hook(type = RDD_CLASS, before = "isBarrier", after = "isBarrier")
  static void preventStackOverflowInIsBarrier(Call call) {
    trackDepthAndSwitchToLargeStack(call, RDD::isBarrier);
  }

  /** It runs after each job, and is the only one of these methods that crosses every shuffle. */
  @Hook(type = RDD_CLASS, before = "doCheckpoint", after = "doCheckpoint")
  static void preventStackOverflowInDoCheckpoint(Call call) {
    Recursion recursion = RECURSION.get();
    if (recursion.depth == 0) {
      recursion.maxDepth = 0;
    }
    trackDepthAndSwitchToLargeStack(
        call,
        rdd -> {
          rdd.doCheckpoint();
          return null;
        });
    if (recursion.depth == 0
        && recursion.maxDepth >= OVERFLOWING_DEPTH_PER_MEGABYTE
        && recursion.maxDepth
            >= DefaultStackSize.scaleToStockStack(OVERFLOWING_DEPTH_PER_MEGABYTE)) {
      DeepLineageReporter.reportOnce(new RddLineageDepths(call.getTarget()));
    }
  }

  private static void trackDepthAndSwitchToLargeStack(
      Call call, Function<RDD<?>, @Nullable Object> method) {
    Recursion recursion = RECURSION.get();
    if (call.hasCompleted()) {
      // Not a decrement, since an overflow can abort the hook of a nested call.
      if (call.getState() instanceof Integer depthBeforeCall) {
        recursion.depth = depthBeforeCall;
      }
    } else if (LargeStackThread.isCurrent()
        || !LargeStackThread.exceedsDefaultStack(recursion.depth, SAFE_CALL_DEPTH)) {
      call.setState(recursion.depth++);
      recursion.maxDepth = Math.max(recursion.maxDepth, recursion.depth);
    } else {
      LargeStackThread.runHookedCallOnLargeStack(
          call,
          LargeStackThread.MAX_STACK_BYTES,
          () -> {
            RECURSION.set(recursion);
            return method.apply(call.getTarget());
          });
    }
  }
}
