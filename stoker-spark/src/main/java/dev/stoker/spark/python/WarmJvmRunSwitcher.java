package dev.stoker.spark.python;

import dev.stoker.core.JournalEntry;
import dev.stoker.core.JvmSummary;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.crash.SessionSnapshotWriter;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.warm.SparkRunResetter;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.SparkContext;

/** Points a running JVM at the directory and the settings of another pytest run. */
final class WarmJvmRunSwitcher {
  private WarmJvmRunSwitcher() {}

  /**
   * For a later {@code pytest.main()} in the same Python process. A context that is still running
   * does not start again, so this repeats the journal entries that its start wrote.
   */
  static void switchRunKeepingContext(Path runDirectory) throws IOException {
    TestRun run = TestRun.get();
    SparkContext context = run.getContext();
    if (context == null) {
      SparkRunResetter.switchToRunDirectory(runDirectory);
      return;
    }
    JvmSummary summary =
        run.getJournal().read().stream()
            .filter(entry -> entry.jvm != null)
            .reduce(new JournalEntry(), (earlier, later) -> later)
            .jvm;
    SparkRunResetter.switchToRunDirectory(runDirectory);
    StokerRuntime.resolveSettings(
        SparkConfReader.toMap(context.conf()),
        error -> {
          throw error;
        });
    run.getJournal()
        .append(entry -> entry.settings = StokerRuntime.getSettings().getExplicitValues());
    run.getJournal().append(entry -> entry.jvm = summary);
    SessionSnapshotWriter.writeSnapshot();
  }
}
