package dev.stoker.report;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.Location;
import dev.stoker.core.Redaction;
import dev.stoker.core.TestResult;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Prepares a report for every view: sorts it by severity, and removes secrets and control codes.
 */
final class ReportSanitizer {
  private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private final TestNameRedactor testNames;

  private ReportSanitizer(SourceFileReader sources) {
    testNames = new TestNameRedactor(sources);
  }

  static Report sanitize(Report report) {
    return sanitize(report, SourceFileReader.ofWorkingDirectory());
  }

  /** Findings of one severity keep their order, which in a log is cause before effect. */
  static Report sanitize(Report report, SourceFileReader sources) {
    ReportSanitizer sanitizer = new ReportSanitizer(sources);
    // Tests come first, so that their names are known when a message quotes one.
    List<TestResult> tests = report.tests().stream().map(sanitizer::sanitizeTest).toList();
    return new Report(
        report.schemaVersion(),
        report.findings().stream()
            .sorted(Comparator.comparing(Finding::severity))
            .map(sanitizer::sanitizeFinding)
            .toList(),
        report.notes().stream().map(sanitizer::sanitizeMessage).toList(),
        report.complete(),
        report.jvms().stream().map(ReportSanitizer::sanitizeJvm).toList(),
        tests);
  }

  /** A fix is never masked: pasting it would overwrite the user's secret with the mask. */
  private Finding sanitizeFinding(Finding finding) {
    Location location = finding.location();
    String test = finding.test() == null ? null : sanitizeTestName(finding.test());
    List<String> collateral = finding.collateral().stream().map(this::sanitizeTestName).toList();
    return new Finding(
        finding.kind(),
        finding.severity(),
        test,
        location == null
            ? null
            : new Location(removeControlCharacters(location.file()), location.line()),
        sanitizeMessage(finding.message()),
        removeControlCharacters(testNames.maskKnownTestNamesInText(finding.fix())),
        collateral,
        finding.fingerprint(),
        finding.count(),
        finding.bytes(),
        finding.evidence().stream()
            .map(
                line ->
                    new Evidence(testNames.maskKnownTestNamesInText(line.text()), line.source()))
            .toList(),
        finding.growth());
  }

  private static JvmSummary sanitizeJvm(JvmSummary jvm) {
    Map<String, String> settings = new TreeMap<>();
    jvm.changedSettings().forEach((key, value) -> settings.put(key, Redaction.setting(key, value)));
    return new JvmSummary(
        jvm.id(),
        jvm.tool(),
        jvm.sparkVersion(),
        jvm.javaVersion(),
        jvm.heapLimit(),
        jvm.heapReason(),
        settings,
        jvm.usedClassArchive());
  }

  private TestResult sanitizeTest(TestResult test) {
    return new TestResult(
        sanitizeTestName(test.name()),
        test.jvm(),
        test.outcome(),
        test.millis(),
        test.jobs(),
        test.cachedBytes(),
        test.heapBytes());
  }

  private String sanitizeTestName(String name) {
    return removeControlCharacters(testNames.redact(name));
  }

  private String sanitizeMessage(String message) {
    return Redaction.clean(testNames.maskKnownTestNamesInText(message));
  }

  private static String removeControlCharacters(String text) {
    return CONTROL_CHARACTER.matcher(text).replaceAll("");
  }
}
