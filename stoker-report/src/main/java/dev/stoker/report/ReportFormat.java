package dev.stoker.report;

import dev.stoker.core.Json;

/** The output formats of {@code --format}. */
public enum ReportFormat {
  TEXT,
  JSON,
  SARIF,
  MARKDOWN;

  /** Renders the whole report, ending in a line break. */
  public String render(Report report) {
    return renderSanitized(ReportSanitizer.sanitize(report));
  }

  String renderSanitized(Report report) {
    return switch (this) {
      case TEXT -> TextRenderer.renderAll(report);
      case JSON -> Json.toPrettyJson(report) + "\n";
      case SARIF -> SarifRenderer.render(report);
      case MARKDOWN -> MarkdownRenderer.render(report, Integer.MAX_VALUE);
    };
  }
}
