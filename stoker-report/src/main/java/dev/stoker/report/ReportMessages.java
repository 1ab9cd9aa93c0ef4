package dev.stoker.report;

import dev.stoker.core.Bytes;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.Kind;
import dev.stoker.core.KindCatalogue;
import dev.stoker.core.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The text that all report formats share. */
final class ReportMessages {
  private ReportMessages() {}

  /** JVMs with the same versions, heap and changed keys. Each setting is {@code key=value}. */
  record JvmGroup(String title, String heap, List<String> settings) {}

  static String formatCountWithNoun(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  static String formatEvidence(Evidence evidence) {
    return evidence.source() == null ? evidence.text() : evidence.source() + ": " + evidence.text();
  }

  /** The message with its test and its fix, for a format with a single text field. */
  static String formatFinding(Finding finding) {
    String occurrences = formatOccurrenceCountAndBytes(finding);
    int collateralCount = finding.collateral().size();
    return finding.message()
        + (occurrences.isEmpty() ? "" : " (" + occurrences + ")")
        + (finding.test() == null ? "" : "\nTest: " + finding.test())
        + (collateralCount == 0
            ? ""
            : "\nCollateral: " + formatCountWithNoun(collateralCount, "test"))
        + ("\nFix: " + finding.fix());
  }

  /** A report from another release may hold a kind that is not in this one's catalogue. */
  static String getKindTitle(String kind) {
    return KindCatalogue.getKinds().stream()
        .filter(candidate -> candidate.id().equals(kind))
        .map(Kind::title)
        .findFirst()
        .orElse(kind);
  }

  /** The report in one line. */
  static String formatFindingCountSummary(Report report) {
    String testCount =
        report.tests().isEmpty() ? "" : " in " + formatCountWithNoun(report.tests().size(), "test");
    if (report.findings().isEmpty()) {
      return report.complete()
          ? "Nothing found" + testCount + "."
          : "Incomplete: not everything was checked, so findings may be missing.";
    }
    List<String> counts = new ArrayList<>();
    for (Severity severity : Severity.values()) {
      long count =
          report.findings().stream().filter(finding -> finding.severity() == severity).count();
      if (count > 0) {
        counts.add(formatCountWithNoun(count, severity.toString()));
      }
    }
    String incompleteSuffix = report.complete() ? "" : " Incomplete: not everything was checked.";
    return String.join(", ", counts) + testCount + "." + incompleteSuffix;
  }

  /** How often a finding occurred, or an empty string if once. */
  static String formatOccurrenceCountAndBytes(Finding finding) {
    if (finding.count() < 2) {
      return "";
    }
    String total =
        finding.bytes() > 0 ? ", " + Bytes.formatSize(finding.bytes()) + " in total" : "";
    return finding.count() + " times" + total;
  }

  static List<JvmGroup> groupJvmsByConfiguration(Report report) {
    Map<List<Object>, List<JvmSummary>> jvmsByKey = new LinkedHashMap<>();
    for (JvmSummary jvm : report.jvms()) {
      List<Object> key =
          List.of(formatVersions(jvm), formatHeap(jvm), jvm.changedSettings().keySet());
      jvmsByKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(jvm);
    }
    return jvmsByKey.values().stream().map(ReportMessages::toJvmGroup).toList();
  }

  private static JvmGroup toJvmGroup(List<JvmSummary> jvms) {
    JvmSummary first = jvms.get(0);
    List<String> settings = new ArrayList<>();
    new TreeMap<>(first.changedSettings())
        .forEach(
            (key, value) -> {
              boolean isSameInAll =
                  jvms.stream().allMatch(jvm -> value.equals(jvm.changedSettings().get(key)));
              settings.add(key + "=" + (isSameInAll ? value : "(one per JVM)"));
            });
    String count = jvms.size() > 1 ? ", " + jvms.size() + " JVMs" : "";
    return new JvmGroup(formatVersions(first) + count, formatHeap(first), settings);
  }

  private static String formatVersions(JvmSummary jvm) {
    Boolean isUsed = jvm.usedClassArchive();
    String archive = isUsed == null ? "" : isUsed ? ", class archive used" : ", no class archive";
    return "Spark " + jvm.sparkVersion() + ", Java " + jvm.javaVersion() + archive;
  }

  private static String formatHeap(JvmSummary jvm) {
    String reason = jvm.heapReason().isEmpty() ? "" : " (" + jvm.heapReason() + ")";
    return Bytes.formatSize(jvm.heapLimit()) + reason;
  }
}
