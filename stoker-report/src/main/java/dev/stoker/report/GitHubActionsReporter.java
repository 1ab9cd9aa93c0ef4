package dev.stoker.report;

import dev.stoker.core.Finding;
import dev.stoker.core.Location;
import dev.stoker.core.Severity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** Writes the step summary and the annotations of a GitHub Actions job. */
public final class GitHubActionsReporter {
  /** GitHub drops a step's further annotations of one level. */
  private static final int MAX_ANNOTATIONS_PER_LEVEL = 10;

  private static final int MAX_SUMMARY_FINDINGS = 50;

  /** GitHub discards a summary larger than 1 MiB, and a character takes up to three bytes. */
  private static final int MAX_SUMMARY_CHARACTERS = 300_000;

  private GitHubActionsReporter() {}

  /**
   * Appends to the step summary, and returns the lines to print. Outside GitHub Actions it does
   * nothing.
   */
  public static String publish(Report report, Map<String, String> environment) {
    if (!"true".equals(environment.get("GITHUB_ACTIONS"))) {
      return "";
    }
    Report sanitized = ReportSanitizer.sanitize(report);
    StringBuilder lines = new StringBuilder();
    for (Severity severity : Severity.values()) {
      sanitized.findings().stream()
          .filter(finding -> finding.severity() == severity)
          .limit(MAX_ANNOTATIONS_PER_LEVEL)
          .forEach(finding -> lines.append(formatAnnotation(finding, environment)));
    }
    String file = environment.getOrDefault("GITHUB_STEP_SUMMARY", "");
    try {
      if (!file.isEmpty()) {
        byte[] summary =
            (renderStepSummaryWithinSizeLimit(sanitized) + "\n").getBytes(StandardCharsets.UTF_8);
        Files.write(Path.of(file), summary, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      lines.append("stoker: Could not write the step summary: ").append(e).append('\n');
    }
    return lines.toString();
  }

  private static String renderStepSummaryWithinSizeLimit(Report report) {
    for (int maxFindings = MAX_SUMMARY_FINDINGS; ; maxFindings /= 2) {
      String markdown = MarkdownRenderer.render(report, maxFindings);
      if (maxFindings == 0 || markdown.length() <= MAX_SUMMARY_CHARACTERS) {
        return markdown;
      }
    }
  }

  private static String formatAnnotation(Finding finding, Map<String, String> environment) {
    StringBuilder line = new StringBuilder("::");
    line.append(finding.severity() == Severity.NOTE ? "notice" : finding.severity()).append(' ');
    Location location = finding.location();
    if (location != null) {
      line.append("file=")
          .append(escapeProperty(toRepositoryPath(location.file(), environment)))
          .append(',');
      line.append(location.line() > 0 ? "line=" + location.line() + "," : "");
    }
    line.append("title=").append(escapeProperty("Stoker: " + finding.kind()));
    return line + "::" + escapeData(ReportMessages.formatFinding(finding)) + "\n";
  }

  /** GitHub resolves paths against the repository's root, not the step's working directory. */
  private static String toRepositoryPath(String file, Map<String, String> environment) {
    try {
      Path root = Path.of(environment.getOrDefault("GITHUB_WORKSPACE", "")).toAbsolutePath();
      Path absolute = Path.of(file).toAbsolutePath().normalize();
      return absolute.startsWith(root) ? root.relativize(absolute).toString() : file;
    } catch (InvalidPathException invalidPath) {
      return file;
    }
  }

  private static String escapeData(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }

  private static String escapeProperty(String text) {
    return escapeData(text).replace(":", "%3A").replace(",", "%2C");
  }
}
