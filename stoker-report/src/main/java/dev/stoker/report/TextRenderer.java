package dev.stoker.report;

import dev.stoker.core.Finding;
import java.util.ArrayList;
import java.util.List;

/** Renders a report for the terminal. */
final class TextRenderer {
  private static final int MAX_LINE_WIDTH = 100;
  private static final int MAX_SUMMARY_FINDINGS = 10;
  private static final int MAX_EVIDENCE_LINES = 10;
  private static final int MAX_COLLATERAL_TESTS = 3;
  private static final int LABEL_WIDTH = "  collateral  ".length();

  private final StringBuilder output = new StringBuilder();
  private final String fullReportName;

  private TextRenderer(String fullReportName) {
    this.fullReportName = fullReportName;
  }

  /** Renders every finding. */
  static String renderAll(Report report) {
    return new TextRenderer("--format json").render(report, Integer.MAX_VALUE);
  }

  /** Renders the most severe findings, for a report that was also written to files. */
  static String renderMostSevereFindings(Report report) {
    return new TextRenderer("the report").render(report, MAX_SUMMARY_FINDINGS);
  }

  private String render(Report report, int maxFindings) {
    ReportMessages.groupJvmsByConfiguration(report).forEach(this::appendJvmGroup);
    List<Finding> findings = report.findings();
    findings.stream().limit(maxFindings).forEach(this::appendFinding);
    if (findings.size() > maxFindings) {
      String omitted =
          ReportMessages.formatCountWithNoun(findings.size() - maxFindings, "more finding");
      output
          .append("\n... and ")
          .append(omitted)
          .append(" in ")
          .append(fullReportName)
          .append('\n');
    }
    if (!findings.isEmpty()) {
      output.append('\n');
    }
    report.notes().forEach(note -> appendIndented("stoker: ", note));
    appendIndented("stoker: ", ReportMessages.formatFindingCountSummary(report));
    return output.toString();
  }

  private void appendJvmGroup(ReportMessages.JvmGroup group) {
    appendIndented("stoker: ", group.title());
    appendField("heap", group.heap());
    if (!group.settings().isEmpty()) {
      appendField("changed", wrapItems(group.settings()));
    }
  }

  private void appendFinding(Finding finding) {
    if (!output.isEmpty()) {
      output.append('\n');
    }
    String location = finding.location() == null ? "" : " at " + finding.location();
    String occurrences = ReportMessages.formatOccurrenceCountAndBytes(finding);
    appendIndented(
        finding.severity() + ": ",
        finding.kind() + location + (occurrences.isEmpty() ? "" : " (" + occurrences + ")"));
    appendIndented("  ", finding.message());
    if (finding.test() != null) {
      appendField("test", finding.test());
    }
    appendTruncatedList(
        "evidence",
        finding.evidence().stream().map(ReportMessages::formatEvidence).toList(),
        MAX_EVIDENCE_LINES);
    String[] fix = finding.fix().split("\n", 2);
    appendField("fix", fix[0]);
    if (fix.length > 1) {
      // Lines to paste keep their own indentation, which Python depends on.
      output.append(fix[1].stripTrailing()).append('\n');
    }
    appendTruncatedList("collateral", finding.collateral(), MAX_COLLATERAL_TESTS);
  }

  private void appendTruncatedList(String label, List<String> items, int maxItems) {
    if (items.isEmpty()) {
      return;
    }
    // "And 1 more" would take the line that the item itself needs.
    int shownCount = items.size() <= maxItems + 1 ? items.size() : maxItems;
    List<String> lines = new ArrayList<>(items.subList(0, shownCount));
    if (shownCount < items.size()) {
      lines.add("... and " + (items.size() - shownCount) + " more in " + fullReportName);
    }
    appendField(label, String.join("\n", lines));
  }

  private void appendField(String label, String text) {
    appendIndented("  " + label + " ".repeat(LABEL_WIDTH - 2 - label.length()), text);
  }

  /** Long lines are not wrapped, so that a fix can be pasted and a message searched. */
  private void appendIndented(String prefix, String text) {
    String indent = "\n" + " ".repeat(prefix.length());
    output.append(prefix).append(text.strip().replace("\n", indent)).append('\n');
  }

  private static String wrapItems(List<String> items) {
    StringBuilder text = new StringBuilder();
    int column = LABEL_WIDTH;
    for (String item : items) {
      if (!text.isEmpty()) {
        boolean fits = column + 2 + item.length() <= MAX_LINE_WIDTH;
        text.append(fits ? "  " : "\n");
        column = fits ? column + 2 : LABEL_WIDTH;
      }
      text.append(item);
      column += item.length();
    }
    return text.toString();
  }
}
