package dev.stoker.spark.lineage;

import dev.stoker.bridge.Call;
import dev.stoker.core.Bytes;
import dev.stoker.spark.run.DefaultStackSize;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one call on a large stack while the calling thread waits. It inherits that thread's name,
 * context class loader and local properties. The stack's pages are committed on first use, and
 * released when the call returns.
 */
final class LargeStackThread extends Thread {
  /** The stack size for a lineage whose depth is unknown. */
  static final long MAX_STACK_BYTES = 512 * Bytes.MB;

  /** About five times what deserializing one RDD takes in code from the C1 compiler. */
  private static final long STACK_BYTES_PER_RDD = 32 * 1024;

  private final Supplier<? extends @Nullable Object> body;
  private @Nullable Object result;
  private @Nullable Throwable error;

  private LargeStackThread(long stackBytes, Supplier<? extends @Nullable Object> body) {
    super(null, null, currentThread().getName(), stackBytes);
    this.body = body;
    setDaemon(true);
  }

  static boolean isCurrent() {
    return currentThread() instanceof LargeStackThread;
  }

  /** Whether {@code depth} exceeds {@code maxDepthPerMegabyte}, scaled by {@code -Xss}. */
  static boolean exceedsDefaultStack(int depth, int maxDepthPerMegabyte) {
    return depth > maxDepthPerMegabyte
        && depth > DefaultStackSize.scaleToStack(maxDepthPerMegabyte);
  }

  /** Proportional to {@code lineageDepth}, so that an infinite recursion in a task fails early. */
  static long computeStackBytes(int lineageDepth) {
    return DefaultStackSize.BYTES + Math.min(lineageDepth * STACK_BYTES_PER_RDD, MAX_STACK_BYTES);
  }

  /** Skips the method of {@code call}, which gets the result or error of {@code body} instead. */
  static void runHookedCallOnLargeStack(
      Call call, long stackBytes, Supplier<? extends @Nullable Object> body) {
    LargeStackThread thread = new LargeStackThread(stackBytes, body);
    thread.startAndJoin();
    if (thread.error == null) {
      call.setResult(thread.result);
    } else {
      call.setError(thread.error);
    }
  }

  /** For a method that returns {@code void}. */
  static void runHookedVoidCallOnLargeStack(Call call, long stackBytes, Runnable body) {
    runHookedCallOnLargeStack(call, stackBytes, toSupplier(body));
  }

  /** Runs {@code body}, and discards whatever it throws. */
  static void runIgnoringErrors(long stackBytes, Runnable body) {
    new LargeStackThread(stackBytes, toSupplier(body)).startAndJoin();
  }

  private static Supplier<@Nullable Object> toSupplier(Runnable body) {
    return () -> {
      body.run();
      return null;
    };
  }

  @Override
  public void run() {
    try {
      result = body.get();
    } catch (Throwable thrown) {
      error = thrown;
    }
  }

  /** Forwards each interrupt to this thread, and restores it unless the call threw it. */
  private void startAndJoin() {
    boolean wasInterrupted = false;
    start();
    while (isAlive()) {
      try {
        join();
      } catch (InterruptedException e) {
        wasInterrupted = true;
        interrupt();
      }
    }
    if (wasInterrupted && !(error instanceof InterruptedException)) {
      currentThread().interrupt();
    }
  }
}
