package dev.stoker.spark.crash;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;

/** Intercepts Spark's call of System.exit() after a fatal error in a task. */
final class FatalErrorExitInterceptor {
  private FatalErrorExitInterceptor() {}

  /** The task's failure has already been sent to the scheduler, so its job fails as usual. */
  @Hook(
      type = "org.apache.spark.util.SparkUncaughtExceptionHandler",
      before = "uncaughtException",
      descriptor = "\\(Ljava/lang/Thread;.*")
  static void preventExitOnRecoverableError(Call call) {
    if (CrashHandler.tryContainFatalError(call.getArgument(1))) {
      call.setResult(null);
    }
  }
}
