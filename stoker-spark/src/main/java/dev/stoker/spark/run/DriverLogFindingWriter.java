package dev.stoker.spark.run;

import dev.stoker.core.Finding;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.report.Report;
import dev.stoker.report.ReportPublisher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Writes findings and notes to the driver's log. Used in a production job, which has no agent. */
final class DriverLogFindingWriter implements StokerRuntime.Sink {
  private final List<Finding> findings = new ArrayList<>();

  @Override
  public synchronized void report(Finding.Builder builder) {
    Finding finding = builder.build();
    findings.add(finding);
    if (finding.count() > 0) {
      String locationSuffix = finding.location() == null ? "" : " at " + finding.location();
      writeNote(
          finding.kind() + locationSuffix + ": " + finding.message() + " Fix: " + finding.fix());
    }
  }

  @Override
  public void writeNote(String text) {
    LoggerFactory.getLogger("dev.stoker").warn(text);
  }

  synchronized List<Finding> getFindings() {
    return List.copyOf(findings);
  }

  void publishReport(Settings settings) {
    String reportDirectory = settings.getString(Setting.REPORT_DIR);
    if (!reportDirectory.isEmpty()) {
      Map<String, Finding> byFingerprint = new LinkedHashMap<>();
      getFindings()
          .forEach(
              finding -> byFingerprint.merge(finding.fingerprint(), finding, Finding::mergeWith));
      Report report = Report.of(List.copyOf(byFingerprint.values()));
      writeNote(
          ReportPublisher.publish(report, settings, Path.of(reportDirectory), Map.of())
              .text()
              .strip());
    }
  }
}
