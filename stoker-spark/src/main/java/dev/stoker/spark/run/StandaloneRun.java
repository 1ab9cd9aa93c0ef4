package dev.stoker.spark.run;

import dev.stoker.core.BuildTool;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.TempDirectory;
import dev.stoker.report.MergedRunJournals;
import dev.stoker.report.ReportPublisher;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** The run of a JVM that neither {@code stoker run} nor the pytest plugin started. */
public final class StandaloneRun {
  /** Hadoop runs its shutdown hooks in descending priority, and Spark's at 40. */
  private static final int PRIORITY_AFTER_SPARK = 1;

  private volatile @Nullable RunDirectory runDirectory;

  private StandaloneRun() {}

  /** Starts a run whose report is written when this JVM exits. */
  public static RunDirectory begin() throws IOException {
    TempDirectory tempDirectory = new TempDirectory(TempDirectory.getSystemTempDirectory());
    var build =
        new RunDirectory.BuildInfo(Path.of("").toAbsolutePath(), detectBuildTool(), 1, false);
    RunDirectory run = RunDirectory.create(tempDirectory.path(), Settings.DEFAULTS, build);
    System.setProperty(RunDirectory.PATH_PROPERTY, run.path().toString());
    ShutdownHookManager.get()
        .addShutdownHook(
            () -> publishReport(run, tempDirectory), PRIORITY_AFTER_SPARK, 30, TimeUnit.SECONDS);
    getInstance().runDirectory = run;
    return run;
  }

  /** Whether any finding so far matches {@code spark.stoker.failOn}. */
  public static boolean hasFailingFinding() throws IOException {
    RunDirectory run = getInstance().runDirectory;
    Settings settings = StokerRuntime.getSettings();
    if (run == null || settings.getList(Setting.FAIL_ON).isEmpty()) {
      return false;
    }
    Path reportDirectory =
        MergedRunJournals.resolveReportDirectory(settings, run.getBuildInfo().root());
    return ReportPublisher.publish(
            new MergedRunJournals(run, false).report(), settings, reportDirectory, Map.of())
        .failsRun();
  }

  /** Detects the build tool that started this JVM. */
  public static BuildTool detectBuildTool() {
    String mainCommand = System.getProperty("sun.java.command", "");
    if (mainCommand.contains("surefire") || System.getProperty("basedir") != null) {
      return BuildTool.MAVEN;
    } else if (System.getProperty("org.gradle.test.worker") != null) {
      return BuildTool.GRADLE;
    }
    return mainCommand.startsWith("sbt.") || mainCommand.contains("sbt-launch")
        ? BuildTool.SBT
        : BuildTool.UNKNOWN;
  }

  private static StandaloneRun getInstance() {
    return StokerRuntime.getJvmState().get(StandaloneRun.class, StandaloneRun::new);
  }

  private static void publishReport(RunDirectory run, TempDirectory tempDirectory) {
    // At shutdown, a build tool no longer reads System.err.
    PrintStream stderr = new PrintStream(new FileOutputStream(FileDescriptor.err), true);
    try (tempDirectory) {
      stderr.print(new MergedRunJournals(run, false).publish(run.getBuildInfo().root()).text());
    } catch (IOException e) {
      stderr.println("stoker: Could not write the report: " + e);
    }
  }
}
