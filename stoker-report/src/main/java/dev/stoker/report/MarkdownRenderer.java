package dev.stoker.report;

import dev.stoker.core.Finding;
import java.util.List;
import java.util.regex.Pattern;

/** Renders Markdown for a pull request or a step summary. User text is escaped or put in code. */
final class MarkdownRenderer {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>&|~#$!]");
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private final StringBuilder output = new StringBuilder();

  private MarkdownRenderer() {}

  static String render(Report report, int maxFindings) {
    MarkdownRenderer renderer = new MarkdownRenderer();
    renderer.appendBlock("## Stoker: " + ReportMessages.formatFindingCountSummary(report));
    report.findings().stream().limit(maxFindings).forEach(renderer::appendFinding);
    int omittedCount = report.findings().size() - maxFindings;
    if (omittedCount > 0) {
      renderer.appendBlock(
          "... and "
              + ReportMessages.formatCountWithNoun(omittedCount, "more finding")
              + " in the full report.");
    }
    report.notes().forEach(note -> renderer.appendBlock("> " + escapeMarkup(note)));
    for (ReportMessages.JvmGroup group : ReportMessages.groupJvmsByConfiguration(report)) {
      renderer.appendBlock(escapeMarkup(group.title() + ". Heap: " + group.heap()));
      renderer.appendCollapsibleSection("Settings that Stoker changed", group.settings());
    }
    return renderer.output.toString().stripTrailing() + "\n";
  }

  private void appendFinding(Finding finding) {
    appendBlock("### " + ReportMessages.getKindTitle(finding.kind()));
    String occurrences = ReportMessages.formatOccurrenceCountAndBytes(finding);
    appendBlock(
        ("**" + finding.severity() + "** " + formatInlineCode(finding.kind()))
            + (finding.location() == null
                ? ""
                : " at " + formatInlineCode(finding.location().toString()))
            + (finding.test() == null ? "" : " in " + formatInlineCode(finding.test()))
            + (occurrences.isEmpty() ? "" : " (" + occurrences + ")"));
    appendBlock(escapeMarkup(finding.message()));
    String[] fix = finding.fix().split("\n", 2);
    appendBlock("**Fix:** " + escapeMarkup(fix[0]));
    if (fix.length > 1) {
      appendBlock(formatCodeBlock(fix[1]));
    }
    appendCollapsibleSection(
        "Evidence", finding.evidence().stream().map(ReportMessages::formatEvidence).toList());
    List<String> collateral = finding.collateral();
    appendCollapsibleSection(
        ReportMessages.formatCountWithNoun(collateral.size(), "test")
            + " failed only because of this",
        collateral);
  }

  private void appendCollapsibleSection(String summary, List<String> lines) {
    if (!lines.isEmpty()) {
      appendBlock("<details><summary>" + summary + "</summary>");
      appendBlock(formatCodeBlock(String.join("\n", lines)));
      appendBlock("</details>");
    }
  }

  private void appendBlock(String text) {
    output.append(text).append("\n\n");
  }

  private static String escapeMarkup(String text) {
    return MARKUP.matcher(text.strip()).replaceAll("\\\\$0").replace("\n", "<br>");
  }

  private static String formatInlineCode(String text) {
    String delimiter = "`".repeat(getMaxBacktickRun(text) + 1);
    String padding = delimiter.length() > 1 ? " " : "";
    return delimiter + padding + text.replace('\n', ' ') + padding + delimiter;
  }

  private static String formatCodeBlock(String text) {
    String fence = "`".repeat(Math.max(3, getMaxBacktickRun(text) + 1));
    return fence + "\n" + text + "\n" + fence;
  }

  private static int getMaxBacktickRun(String text) {
    return BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
  }
}
