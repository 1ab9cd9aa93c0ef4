package dev.stoker.doctor.check;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.SparkVersionRequirements;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.VariableExpandedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that one module's dependencies use one Spark version and one Scala binary version. */
public record ClasspathCheck(List<LibraryDependency> dependencies) {
  /** Returns the version of the first Spark module whose version resolves to a literal. */
  public Optional<VariableExpandedText> findSparkVersion() {
    return dependencies.stream()
        .filter(LibraryDependency::isSparkModule)
        .flatMap(module -> module.version().stream())
        .filter(ClasspathCheck::isLiteralVersion)
        .findFirst();
  }

  public List<Finding> checkVersions(String sparkVersion) {
    Optional<String> sparkScalaVersion =
        dependencies.stream()
            .filter(LibraryDependency::isSparkModule)
            .flatMap(module -> module.findScalaBinaryVersion().stream())
            .findFirst();
    List<Finding> findings = new ArrayList<>();
    for (LibraryDependency dependency : dependencies) {
      checkSparkVersion(dependency, sparkVersion).ifPresent(findings::add);
      checkScalaVersion(dependency, sparkVersion, sparkScalaVersion).ifPresent(findings::add);
    }
    return findings;
  }

  private static Optional<Finding> checkSparkVersion(
      LibraryDependency dependency, String expected) {
    return dependency
        .version()
        .filter(
            actual ->
                dependency.isSparkModule()
                    && isLiteralVersion(actual)
                    && !actual.text().equals(expected))
        .map(
            actual -> {
              String message =
                  "%s is version %s, beside Spark %s. Spark's modules only work at one version."
                      .formatted(dependency.artifact().text(), actual.text(), expected);
              return buildMismatchFinding(message, actual, actual.text(), expected);
            });
  }

  private static Optional<Finding> checkScalaVersion(
      LibraryDependency dependency, String sparkVersion, Optional<String> sparkScalaVersion) {
    Optional<String> scalaVersion = dependency.findScalaBinaryVersion();
    if (scalaVersion.isEmpty()) {
      return Optional.empty();
    }
    String actual = scalaVersion.get();
    String expected = sparkScalaVersion.orElse(actual);
    String reason = "Spark's modules here are built for " + expected;
    List<String> supported =
        SparkVersionRequirements.findForVersion(sparkVersion)
            .map(SparkVersionRequirements::scalaBinaryVersions)
            .orElse(List.of());
    if (!supported.isEmpty() && !supported.contains(expected)) {
      expected = supported.get(0);
      reason = "Spark " + sparkVersion + " exists only for " + String.join(" and ", supported);
    }
    return actual.equals(expected)
        ? Optional.empty()
        : Optional.of(buildScalaMismatchFinding(dependency, actual, expected, reason));
  }

  private static Finding buildScalaMismatchFinding(
      LibraryDependency dependency, String actual, String expected, String reason) {
    if (dependency.isScalaLibrary()) {
      VariableExpandedText version = dependency.version().orElseThrow();
      String message = "The build uses Scala " + version.text() + ", but " + reason + ".";
      return buildMismatchFinding(message, version, version.text(), expected + ".18");
    }
    String message =
        dependency.artifact().text() + " is built for Scala " + actual + ", but " + reason + ".";
    return buildMismatchFinding(message, dependency.artifact(), actual, expected);
  }

  /** If {@code actual} is not a literal, rewording {@code message} changes the fingerprint. */
  private static Finding buildMismatchFinding(
      String message, VariableExpandedText value, String actual, String expected) {
    Optional<TextSpan> literal = value.findSourceSpanOfSubstring(actual);
    String fix =
        literal
            .map(span -> FixFormatter.formatReplacement(span, expected))
            .orElse("Change " + actual + " to " + expected + ".");
    // The identity is the defining line, so dependencies that use one property share one finding.
    return Finding.of(KindIds.VERSION_MISMATCH, message)
        .at(literal.orElse(value.sourceSpans().get(0)).getLocation())
        .identity(literal.map(span -> span.getLine().strip()).orElse(message))
        .fix(fix)
        .build();
  }

  private static boolean isLiteralVersion(VariableExpandedText version) {
    return version.text().matches("\\d+\\.\\d+\\.\\d+[\\w.-]*");
  }
}
