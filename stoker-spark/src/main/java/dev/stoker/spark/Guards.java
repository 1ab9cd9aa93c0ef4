package dev.stoker.spark;

import dev.stoker.spark.broadcast.BroadcastGuard;
import dev.stoker.spark.checkpoint.CheckpointCleaner;
import dev.stoker.spark.plan.LoopPlanGuardExtension;
import dev.stoker.spark.run.StokerRuntime;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.jspecify.annotations.Nullable;

/**
 * Installs, starts and stops all guards, for both the plugin and the agent. Both may be present, so
 * a repeated call has no effect. Each guard reads its own setting.
 */
public final class Guards {
  /** Extensions can outlive a context. Guarded by the class lock. */
  private static final class JvmState {
    final Set<SparkSessionExtensions> installedExtensions =
        Collections.newSetFromMap(new WeakHashMap<>());
  }

  /** Guarded by the class lock. */
  private static final class ContextState {
    @Nullable SparkContext startedContext;
  }

  private Guards() {}

  /** Adds the guards' rules to {@code extensions}, before a session is built from them. */
  public static synchronized void installRules(SparkSessionExtensions extensions) {
    if (!StokerRuntime.getJvmState()
        .get(JvmState.class, JvmState::new)
        .installedExtensions
        .add(extensions)) {
      return;
    }
    runAndLogInternalErrors("broadcast guard", () -> BroadcastGuard.install(extensions));
    runAndLogInternalErrors("plan guard", () -> LoopPlanGuardExtension.install(extensions));
  }

  /** Prepares an executor to deserialize the tasks of guarded plans. */
  public static void defineGuardClassesOnExecutor() {
    runAndLogInternalErrors("broadcast guard", BroadcastGuard::defineNodeSubclasses);
  }

  /**
   * Starts the services that last as long as {@code context}, once it is ready to run jobs.
   *
   * @param afterTestsExecutor runs a task when the test run ends; null in a production job
   */
  public static synchronized void startCheckpointCleaner(
      SparkContext context, @Nullable Executor afterTestsExecutor) {
    if (getContextState().startedContext == context) {
      return;
    }
    stopCheckpointCleaner();
    getContextState().startedContext = context;
    runAndLogInternalErrors(
        "checkpoint cleaner", () -> CheckpointCleaner.start(context, afterTestsExecutor));
  }

  /** Stops those services while the context stops. The caller then replaces the context state. */
  public static synchronized void stopCheckpointCleaner() {
    if (getContextState().startedContext == null) {
      return;
    }

    runAndLogInternalErrors("checkpoint cleaner", CheckpointCleaner::stop);
  }

  private static ContextState getContextState() {
    return StokerRuntime.getContextState().get(ContextState.class, ContextState::new);
  }

  private static void runAndLogInternalErrors(String componentName, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | LinkageError e) {
      StokerRuntime.logInternalError(componentName, e);
    }
  }
}
