package dev.stoker.spark.python;

import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.session.PytestSessionFixtureBackend;
import org.jspecify.annotations.Nullable;

/** The state of the Python process that this JVM serves. A warm JVM replaces it for each one. */
final class PythonClientState {
  /** In the JVM's state, since one Python process can call {@code pytest.main()} several times. */
  private static final class Holder {
    volatile PythonClientState client = new PythonClientState();
  }

  final PythonScopeRegistry scopes = new PythonScopeRegistry();
  final PytestSessionFixtureBackend sessions = new PytestSessionFixtureBackend();
  volatile WorkerDaemonReplacementHooks.@Nullable WorkerSetup workerSetup;

  /** Null once the run has a finding for it. */
  volatile @Nullable TimeZoneMismatchCheck timeZoneCheck;

  private PythonClientState() {}

  static PythonClientState getCurrent() {
    return getHolder().client;
  }

  private static Holder getHolder() {
    return StokerRuntime.getJvmState().get(Holder.class, Holder::new);
  }

  /** Discards the state of a Python process that has exited. */
  static void discardExitedClientState() {
    getCurrent().scopes.suspendAllScopesWithoutCleanup();
    getHolder().client = new PythonClientState();
  }

  void reportTimeZoneMismatchOnce() {
    TimeZoneMismatchCheck check = timeZoneCheck;
    if (check != null && check.reportMismatch()) {
      timeZoneCheck = null;
    }
  }
}
