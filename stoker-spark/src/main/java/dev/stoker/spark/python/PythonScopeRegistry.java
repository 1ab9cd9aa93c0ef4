package dev.stoker.spark.python;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.TestOutcome;
import dev.stoker.spark.crash.SessionSnapshotWriter;
import dev.stoker.spark.debug.TestTimeoutMonitor;
import dev.stoker.spark.run.TestRun;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The scopes that the pytest plugin has opened, by the ids that it gave them. */
final class PythonScopeRegistry {
  private final Map<Integer, Scope> scopesById = new ConcurrentHashMap<>();

  void open(int id, String name, boolean isTest) {
    SessionSnapshotWriter.markRestorable();
    scopesById.put(id, Scopes.open(name, isTest, null));
  }

  void suspend(int id) {
    Scope fixture = scopesById.getOrDefault(id, Scope.RUN);
    Scopes.suspend(fixture);
    TestRun.get().getJournal().append(entry -> entry.closed = fixture.name());
  }

  /** An outcome that a pytest plugin defines, such as {@code rerun}, counts as passed. */
  void close(int id, String pytestOutcome, String failureText) {
    Scope scope = scopesById.remove(id);
    if (pytestOutcome.equals(TestOutcome.FAILED.toString())) {
      scope.fail(failureText);
    } else if (pytestOutcome.equals(TestOutcome.SKIPPED.toString())) {
      scope.skip();
    }
    Scopes.close(scope);
  }

  /** Ends the scopes that are still open, with no clean-up and no journal entry. */
  void suspendAllScopesWithoutCleanup() {
    for (Scope scope : scopesById.values()) {
      TestTimeoutMonitor.unregisterTestAndClearInterrupt(scope);
      Scopes.suspend(scope);
    }
  }
}
