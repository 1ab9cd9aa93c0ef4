package dev.stoker.spark.debug;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkContext;

/**
 * Implements {@code --debug}: labels jobs with their test, and pauses at a run's first failure
 * while the UI is up.
 */
public final class DebugMode {
  private final AtomicBoolean hasPaused = new AtomicBoolean();

  private DebugMode() {}

  public static void setDebugJobDescription() {
    SparkContext context = TestRun.get().getContext();
    if (context != null && StokerRuntime.getSettings().isEnabled(Setting.DEBUG)) {
      context.setJobDescription(Scopes.getCurrentName());
    }
  }

  /** Prompts on {@code /dev/tty}, since test runners capture the standard streams. */
  public static void pauseIfFailed(Scope scope) {
    SparkContext context = TestRun.get().getContext();
    if (!StokerRuntime.getSettings().isEnabled(Setting.DEBUG)
        || !scope.isFailed()
        || context == null
        || context.uiWebUrl().isEmpty()
        || StokerRuntime.getRunState()
            .get(DebugMode.class, DebugMode::new)
            .hasPaused
            .getAndSet(true)) {
      return;
    }
    try (RandomAccessFile terminal = new RandomAccessFile("/dev/tty", "rw")) {
      String prompt = "%nstoker: %s failed. The Spark UI is at %s%nPress Enter to continue.%n";
      terminal.write(prompt.formatted(scope.name(), context.uiWebUrl().get()).getBytes(UTF_8));
      terminal.readLine();
    } catch (IOException noTerminal) {
      // Without a terminal, the run continues.
    }
  }
}
