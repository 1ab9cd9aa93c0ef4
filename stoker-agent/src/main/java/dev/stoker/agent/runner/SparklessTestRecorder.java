package dev.stoker.agent.runner;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.ScopeListener;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.Journal;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import java.nio.file.Files;
import java.nio.file.Path;

/** Records the tests that end before this JVM starts Spark, which has its own listener. */
public final class SparklessTestRecorder implements ScopeListener {
  private SparklessTestRecorder() {}

  public static void install() {
    Scopes.setFallbackListener(new SparklessTestRecorder());
  }

  @Override
  public void opened(Scope scope) {}

  @Override
  public void closed(Scope scope) {
    String runPath = System.getProperty(RunDirectory.PATH_PROPERTY, "");
    if (scope.isTest() && !runPath.isEmpty() && Files.isDirectory(Path.of(runPath))) {
      TestOutcome outcome = TestOutcome.valueOf(scope.getOutcomeName());
      TestResult result = TestResult.withoutSpark(scope.name(), outcome, scope.getElapsedMillis());
      Journal journal = RunDirectory.openSparklessTestJournal(Path.of(runPath));
      journal.append(entry -> entry.result = result);
      journal.close();
    }
  }
}
