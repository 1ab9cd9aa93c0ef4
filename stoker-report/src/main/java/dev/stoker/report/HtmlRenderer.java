package dev.stoker.report;

import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.Finding;
import dev.stoker.core.Json;
import dev.stoker.core.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders a self-contained page: a fixed template with the report embedded as JSON. */
final class HtmlRenderer {
  private static final int MAX_SOURCE_EXCERPTS = 500;

  /** {@code sources} is keyed by {@code file:line}, and {@code titles} by kind. */
  private record PageData(
      Report report,
      String version,
      String resultLine,
      List<ReportMessages.JvmGroup> jvmGroups,
      Map<String, String> titles,
      Map<String, SourceExcerpt> sources) {}

  private HtmlRenderer() {}

  static String render(Report report, SourceFileReader sourceFiles) {
    Map<String, String> titles = new HashMap<>();
    Map<String, SourceExcerpt> sources = new HashMap<>();
    for (Finding finding : report.findings()) {
      titles.computeIfAbsent(finding.kind(), ReportMessages::getKindTitle);
      Location location = finding.location();
      if (location != null && sources.size() < MAX_SOURCE_EXCERPTS) {
        SourceExcerpt.read(location, sourceFiles)
            .ifPresent(excerpt -> sources.put(location.toString(), excerpt));
      }
    }
    PageData page =
        new PageData(
            report,
            ClasspathResourceReader.getVersion(),
            ReportMessages.formatFindingCountSummary(report),
            ReportMessages.groupJvmsByConfiguration(report),
            titles,
            sources);
    String script =
        Stream.of("common.js", "findings.js", "heap.js", "growth.js", "tests.js", "page.js")
            .map(HtmlRenderer::readResource)
            .collect(Collectors.joining("\n"));
    // The data is inserted last so that it cannot match a placeholder. Escaping "<" keeps it from
    // closing its script element.
    return readResource("report.html")
        .replace("/*STYLE*/", readResource("report.css"))
        .replace("/*SCRIPT*/", script)
        .replace("/*DATA*/", Json.toCompactJson(page).replace("<", "\\u003c"));
  }

  private static String readResource(String name) {
    return ClasspathResourceReader.readText(HtmlRenderer.class, "page/" + name);
  }
}
