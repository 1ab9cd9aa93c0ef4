package dev.stoker.cli;

import dev.stoker.core.Finding;
import dev.stoker.core.UsageException;
import dev.stoker.report.Baseline;
import dev.stoker.report.GitHubActionsReporter;
import dev.stoker.report.Report;
import dev.stoker.report.ReportFormat;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options, output and exit status that triage, scan and doctor share. */
final class FindingOutputOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, sarif or markdown.")
  private ReportFormat format = ReportFormat.TEXT;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Omits the findings that this file accepts.")
  private @Nullable Path baseline;

  @Option(
      names = "--write-baseline",
      description = "Writes all current findings to the baseline file.")
  private boolean writeBaseline;

  /**
   * Prints the findings and returns the exit status.
   *
   * @param inputErrors one line for each input that could not be read
   */
  int printFindingsAndGetExitStatus(
      CommandLine command, List<Finding> findings, List<String> inputErrors) {
    return printFindingsAndGetExitStatus(command, findings, List.of(), inputErrors);
  }

  int printFindingsAndGetExitStatus(
      CommandLine command, List<Finding> findings, List<String> notes, List<String> inputErrors) {
    inputErrors.forEach(error -> command.getErr().println("stoker: " + error));
    Report report =
        new Report(
            Report.SCHEMA_VERSION, findings, notes, inputErrors.isEmpty(), List.of(), List.of());
    if (baseline != null) {
      report = Baseline.apply(report, baseline, writeBaseline);
    } else if (writeBaseline) {
      throw new UsageException("--write-baseline needs --baseline FILE.");
    }
    command.getOut().print(format.render(report));
    command.getOut().flush();
    // GitHub reads both streams, and standard output may be redirected to a file.
    command.getErr().print(GitHubActionsReporter.publish(report, System.getenv()));
    command.getErr().flush();
    return !inputErrors.isEmpty() ? Main.USAGE_ERROR_STATUS : report.findings().isEmpty() ? 0 : 1;
  }
}
