package dev.stoker.spark.lineage;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;

/**
 * Spark serializes each closure on the calling thread to check it, and the closures of {@code
 * collect()} and {@code groupByKey()} reference their RDD. The check is idempotent, so it is
 * repeated on a large stack if a lineage overflowed it.
 */
@PartOfFeature(StackGuard.class)
final class ClosureCleaningHooks {
  private static final ThreadLocal<Boolean> IS_CLEANING = ThreadLocal.withInitial(() -> false);

  private ClosureCleaningHooks() {}

  @Hook(type = "org.apache.spark.SparkContext", before = "clean")
  static void cleanClosureWithLargeStackRetry(Call call) {
    Object closure = call.getNullableArgument(0);
    if (closure == null || IS_CLEANING.get() || LargeStackThread.isCurrent()) {
      return;
    }
    SparkContext context = call.getTarget();
    boolean checkSerializable = call.getArgument(1);
    Supplier<Object> method = () -> context.clean(closure, checkSerializable);
    IS_CLEANING.set(true);
    try {
      call.setResult(method.get());
    } catch (StackOverflowError overflow) {
      if (SerializationProbe.referencesManyRdds(closure)) {
        LargeStackThread.runHookedCallOnLargeStack(call, LargeStackThread.MAX_STACK_BYTES, method);
      } else {
        call.setError(overflow);
      }
    } catch (Throwable error) {
      call.setError(error);
    } finally {
      IS_CLEANING.set(false);
    }
  }
}
