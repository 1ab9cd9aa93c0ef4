package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.core.RunDirectory;
import dev.stoker.core.TempDirectory;
import dev.stoker.report.MergedRunJournals;
import dev.stoker.report.Report;
import dev.stoker.report.ReportFormat;
import dev.stoker.report.ReportPublisher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The subcommands that the pytest plugin runs when no Spark JVM is available. */
@Command(name = "plugin", hidden = true)
final class PytestPluginSupportCommand {
  @Command(name = "check")
  void validateSettings(@Parameters Map<String, String> settings) {
    SettingOptions.validate(settings);
  }

  @Command(name = "cause")
  void printCrashCause(@Parameters Path runDirectory, @Parameters long pid) throws IOException {
    MergedRunJournals.findCrash(new RunDirectory(runDirectory), pid)
        .ifPresent(crash -> System.out.print(ReportFormat.TEXT.render(Report.of(List.of(crash)))));
  }

  /**
   * Blocks until standard input has a line, {@code true} if the run was interrupted. The plugin can
   * thus start this JVM before the tests end.
   */
  @Command(name = "report")
  int publishReport(@Parameters Path runDirectory) throws IOException {
    ReportPublisher.preloadClasses();
    String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (line == null) {
      return 0;
    }
    boolean interrupted = Boolean.parseBoolean(line);
    RunDirectory run = new RunDirectory(runDirectory);
    ReportPublisher.Outcome outcome =
        new MergedRunJournals(run, interrupted).publish(run.getBuildInfo().root());
    System.out.print(outcome.text());
    TempDirectory.deleteAbandoned(TempDirectory.getSystemTempDirectory());
    return outcome.failsRun() ? 1 : 0;
  }
}
