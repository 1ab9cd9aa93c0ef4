package dev.stoker.agent.runner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Makes an OutOfMemoryError fail one test. The runners would abort the whole run, although the
 * test's objects are unreachable by then. Each runner is a feature of its own.
 */
final class OutOfMemoryRecoveryHooks {
  private OutOfMemoryRecoveryHooks() {}

  private static boolean isRecoverableOutOfMemoryError(@Nullable Object error) {
    return error instanceof OutOfMemoryError
        && System.getProperty(RunDirectory.SPARK_STARTED) != null
        && RunDirectory.resolveJvmSettings().isEnabled(Setting.CONTAIN_CRASHES);
  }

  static final class Jupiter {
    private Jupiter() {}

    @Hook(
        type = "org.junit.platform.commons.util.UnrecoverableExceptions",
        before = "rethrowIfUnrecoverable")
    static void preventAbortOnRecoverableError(Call call) {
      if (isRecoverableOutOfMemoryError(call.getNullableArgument(0))) {
        call.setResult(null);
      }
    }
  }

  static final class ScalaTest {
    private ScalaTest() {}

    @Hook(type = "org.scalatest.Suite$", before = "anExceptionThatShouldCauseAnAbort")
    static void preventAbortOnRecoverableError(Call call) {
      if (isRecoverableOutOfMemoryError(call.getNullableArgument(0))) {
        call.setResult(false);
      }
    }
  }
}
