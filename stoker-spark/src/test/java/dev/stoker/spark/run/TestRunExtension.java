package dev.stoker.spark.run;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Settings;
import dev.stoker.core.TempDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a new test run, as attaching the agent would, but installs no hooks. */
public final class TestRunExtension implements BeforeEachCallback, AfterEachCallback {
  private StokerRuntime.Sink originalSink;
  private Settings originalSettings;
  private TempDirectory tempDirectory;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    originalSink = StokerRuntime.getSink();
    originalSettings = StokerRuntime.getSettings();
    tempDirectory = new TempDirectory(TempDirectory.getSystemTempDirectory());
    TestRun.begin(createRunDirectory(Settings.DEFAULTS));
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    TestRun.get().setContext(null);
    TestRun.get().getJournal().close();
    StokerRuntime.resetContextState();
    StokerRuntime.replaceRunState(originalSink);
    StokerRuntime.setSettings(originalSettings);
    tempDirectory.close();
  }

  public RunDirectory createRunDirectory(Settings settings) throws IOException {
    Path path = Files.createTempDirectory(tempDirectory.path(), "run-");
    return RunDirectory.create(
        path,
        settings,
        new RunDirectory.BuildInfo(Path.of("").toAbsolutePath(), BuildTool.MAVEN, 1, false));
  }

  public List<Finding> readFindings() throws IOException {
    return readJournal().stream().map(entry -> entry.finding).filter(Objects::nonNull).toList();
  }

  public List<String> readNotes() throws IOException {
    return readJournal().stream().map(entry -> entry.note).filter(Objects::nonNull).toList();
  }

  private static List<JournalEntry> readJournal() throws IOException {
    // The first entry creates the file.
    TestRun.get().getJournal().append(entry -> {});
    return TestRun.get().getJournal().read();
  }
}
