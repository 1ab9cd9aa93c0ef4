package dev.stoker.report;

import dev.stoker.core.Finding;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.Json;
import dev.stoker.core.KindIds;
import dev.stoker.core.OutputDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a run's report, and returns the terminal summary and whether the run fails. */
public final class ReportPublisher {
  private static final String FAILED_TEST_HINT =
      "stoker: To check whether a failed test passes on stock Spark, run `stoker compare --"
          + " COMMAND`. Stoker's docs/differences.md lists what a test can observe.\n";

  private ReportPublisher() {}

  /**
   * @param text for the terminal, ending in a line break
   * @param failsRun whether {@code spark.stoker.failOn} names a kind that was newly found, or is
   *     set for an incomplete run
   */
  public record Outcome(String text, boolean failsRun) {}

  /**
   * An I/O error is reported in {@link Outcome#text}, and is never thrown.
   *
   * @param environment each call under GitHub Actions adds to the step summary
   */
  public static Outcome publish(
      Report unfilteredReport,
      Settings settings,
      Path reportDirectory,
      Map<String, String> environment) {
    SourceFileReader sources = SourceFileReader.ofReportDirectory(reportDirectory);
    Report report = ReportSanitizer.sanitize(applyBaseline(unfilteredReport, settings), sources);
    StringBuilder text = new StringBuilder();
    try {
      Path htmlFile = writeFiles(report, reportDirectory, sources);
      text.append(TextRenderer.renderMostSevereFindings(report));
      if (!report.findings().isEmpty()) {
        text.append("stoker: Report: ").append(htmlFile).append('\n');
      }
    } catch (IOException e) {
      text.append(TextRenderer.renderAll(report));
      text.append("stoker: Could not write the report: ").append(e).append('\n');
    }
    if (report.tests().stream().anyMatch(test -> test.outcome() == TestOutcome.FAILED)) {
      text.append(FAILED_TEST_HINT);
    }
    text.append(GitHubActionsReporter.publish(report, environment));
    Optional<String> failure = getFailOnViolationReason(report, settings.getList(Setting.FAIL_ON));
    failure.ifPresent(
        reason ->
            text.append(
                "stoker: The run fails %s (%s).\n".formatted(reason, Setting.FAIL_ON.key())));
    return new Outcome(text.toString(), failure.isPresent());
  }

  private static Optional<String> getFailOnViolationReason(
      Report report, List<String> failOnKinds) {
    List<String> matchedKinds =
        report.findings().stream()
            .map(Finding::kind)
            .distinct()
            .filter(failOnKinds::contains)
            .toList();
    if (!matchedKinds.isEmpty()) {
      return Optional.of("on " + String.join(", ", matchedKinds));
    } else if (!failOnKinds.isEmpty() && !report.complete()) {
      return Optional.of("because it was not fully checked for " + String.join(", ", failOnKinds));
    }
    return Optional.empty();
  }

  /** Loads the rendering classes while the tests run, so that the report is written sooner. */
  public static void preloadClasses() {
    Json.read("{}", JournalEntry.class);
    Report report = Report.of(List.of(Finding.of(KindIds.CACHE_LEAK, "").build()));
    for (ReportFormat format : ReportFormat.values()) {
      format.render(report);
    }
    HtmlRenderer.render(report, new SourceFileReader(List.of()));
  }

  private static Report applyBaseline(Report report, Settings settings) {
    String file = settings.getString(Setting.BASELINE);
    boolean write = settings.isEnabled(Setting.WRITE_BASELINE);
    List<String> notes = new ArrayList<>(report.notes());
    try {
      if (!file.isEmpty()) {
        return Baseline.apply(report, Path.of(file), write);
      }
      if (write) {
        notes.add("Did not write a baseline: " + Setting.BASELINE.key() + " is not set.");
      }
    } catch (UsageException e) {
      notes.add(e.getMessage() + " Every finding counts as new.");
    }
    return report.withFindingsAndNotes(report.findings(), notes);
  }

  private static Path writeFiles(Report report, Path directory, SourceFileReader sources)
      throws IOException {
    OutputDirectory.create(directory);
    writeAtomically(directory.resolve("report.json"), ReportFormat.JSON.renderSanitized(report));
    writeAtomically(directory.resolve("report.sarif"), ReportFormat.SARIF.renderSanitized(report));
    writeAtomically(directory.resolve("report.md"), ReportFormat.MARKDOWN.renderSanitized(report));
    Path htmlFile = directory.resolve("report.html");
    writeAtomically(htmlFile, HtmlRenderer.render(report, sources));
    return htmlFile;
  }

  /** Forked JVMs may publish concurrently, and a reader must never see a partial file. */
  private static void writeAtomically(Path file, String text) throws IOException {
    Path temporaryFile = Path.of(file + "." + ProcessHandle.current().pid());
    try {
      Files.write(temporaryFile, text.getBytes(StandardCharsets.UTF_8));
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }
}
