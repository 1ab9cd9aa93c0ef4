package dev.stoker.spark.attach;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.ScopeListener;
import dev.stoker.core.Journal;
import dev.stoker.core.Setting;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import dev.stoker.spark.crash.CrashHandler;
import dev.stoker.spark.crash.HangDetectionWatchdog;
import dev.stoker.spark.crash.SessionSnapshotWriter;
import dev.stoker.spark.debug.DebugMode;
import dev.stoker.spark.debug.TestTimeoutMonitor;
import dev.stoker.spark.planner.PlanningTimer;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.BlockSizeReader;
import dev.stoker.spark.track.JobTrackingHooks;
import dev.stoker.spark.track.ScopeCleaner;

/** Calls the other components, in order, when a scope opens or closes. */
final class ScopeLifecycleListener implements ScopeListener {
  @Override
  public void opened(Scope scope) {
    TestRun.get().getJournal().append(entry -> entry.opened = scope.name());
    TestRun.get().recordThatTestsRan(scope);
    TestTimeoutMonitor.registerTestThread(scope);
    DebugMode.setDebugJobDescription();
    SessionSnapshotWriter.writeSnapshotIfChanged();
  }

  @Override
  public void closed(Scope scope) {
    TestTimeoutMonitor.unregisterTestAndClearInterrupt(scope);
    Journal journal = TestRun.get().getJournal();
    TestResult result =
        new TestResult(
            scope.name(),
            journal.id(),
            TestOutcome.valueOf(scope.getOutcomeName()),
            scope.getElapsedMillis(),
            JobTrackingHooks.removeScopeAndGetJobCount(scope),
            BlockSizeReader.getCachedHeapBytes(),
            HangDetectionWatchdog.getHeapBytesAfterGc());
    try {
      if (StokerRuntime.getSettings().isEnabled(Setting.ENABLED)) {
        CrashHandler.reportFailureCause(scope);
        PlanningTimer.reportIfSlow(scope);
        DebugMode.pauseIfFailed(scope);
        ScopeCleaner.reportAndReleaseLeakedResources(scope);
        SessionSnapshotWriter.writeSnapshotIfChanged();
      }
    } finally {
      if (scope.isTest()) {
        journal.append(entry -> entry.result = result);
      } else {
        journal.append(entry -> entry.closed = scope.name());
      }
    }
  }
}
