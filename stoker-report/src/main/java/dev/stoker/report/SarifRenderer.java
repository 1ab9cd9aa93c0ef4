package dev.stoker.report;

import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.Json;
import dev.stoker.core.Location;
import java.io.File;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Renders SARIF 2.1.0 for code scanning. The records' components are the schema's property names.
 */
final class SarifRenderer {
  private static final List<String> BUILD_FILES =
      List.of(
          "pom.xml",
          "build.gradle",
          "build.gradle.kts",
          "build.sbt",
          "pyproject.toml",
          "pytest.ini",
          "setup.cfg",
          "setup.py");

  private record Log(String version, List<Run> runs) {}

  private record Run(Tool tool, List<Invocation> invocations, List<Result> results) {}

  private record Tool(Driver driver) {}

  private record Driver(String name, String version, List<Rule> rules) {}

  private record Rule(String id, Message shortDescription) {}

  private record Invocation(
      boolean executionSuccessful, List<Notification> toolExecutionNotifications) {}

  private record Notification(String level, Message message) {}

  private record Result(
      String ruleId,
      String level,
      Message message,
      List<ResultLocation> locations,
      int occurrenceCount,
      Map<String, String> partialFingerprints) {}

  private record ResultLocation(PhysicalLocation physicalLocation) {}

  private record PhysicalLocation(ArtifactLocation artifactLocation, Region region) {}

  private record ArtifactLocation(String uri) {}

  private record Region(int startLine) {}

  private record Message(String text) {
    Message {
      // A viewer would turn [a](b) into a link.
      text = text.replace("](", "] (");
    }
  }

  private SarifRenderer() {}

  static String render(Report report) {
    List<Rule> rules =
        report.findings().stream()
            .map(Finding::kind)
            .distinct()
            .map(kind -> new Rule(kind, new Message(ReportMessages.getKindTitle(kind))))
            .toList();
    List<Notification> notifications =
        report.notes().stream().map(note -> new Notification("note", new Message(note))).toList();
    Run run =
        new Run(
            new Tool(new Driver("Stoker", ClasspathResourceReader.getVersion(), rules)),
            List.of(new Invocation(report.complete(), notifications)),
            report.findings().stream().map(SarifRenderer::toResult).toList());
    return Json.toPrettyJson(new Log("2.1.0", List.of(run))) + "\n";
  }

  private static Result toResult(Finding finding) {
    return new Result(
        finding.kind(),
        finding.severity().toString(),
        new Message(ReportMessages.formatFinding(finding)),
        List.of(toResultLocation(chooseLocation(finding))),
        Math.max(1, finding.count()),
        Map.of("stoker/v1", finding.fingerprint()));
  }

  /** GitHub rejects the whole file if one result has no location. */
  private static Location chooseLocation(Finding finding) {
    return Stream.concat(
            Stream.of(finding.location()), finding.evidence().stream().map(Evidence::source))
        .filter(location -> location != null && !location.file().isBlank())
        .findFirst()
        .orElseGet(() -> new Location(findTestOrBuildFile(finding), 0));
  }

  /** The test's file if its name has one, else the build file, else the project's directory. */
  private static String findTestOrBuildFile(Finding finding) {
    String test = finding.test();
    if (test != null && test.contains(".py::")) {
      return test.substring(0, test.indexOf("::"));
    }
    return BUILD_FILES.stream().filter(name -> new File(name).isFile()).findFirst().orElse(".");
  }

  private static ResultLocation toResultLocation(Location location) {
    String path =
        URLEncoder.encode(location.file(), StandardCharsets.UTF_8)
            .replace("+", "%20")
            .replace("%2F", "/");
    ArtifactLocation file = new ArtifactLocation(path.startsWith("/") ? "file://" + path : path);
    return new ResultLocation(new PhysicalLocation(file, new Region(Math.max(1, location.line()))));
  }
}
