package dev.stoker.report;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.Location;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

final class ReportFixtures {
  private ReportFixtures() {}

  static Finding createLeak(String file, int line) {
    return Finding.of("cache-leak", "71 MB stayed cached after the test ended.")
        .test("test_orders.py::test_daily[3]")
        .at(new Location(file, line))
        .identity("load: frame.cache()")
        .count(2)
        .bytes(142 * Bytes.MB)
        .build();
  }

  static Finding createCrash(int collateralCount) {
    return Finding.of("jvm-died", "The JVM was killed.")
        .test("test_prices.py::test_lookup")
        .evidence(List.of(new Evidence("Killed", new Location("build.log", 40))))
        .collateral(IntStream.range(0, collateralCount).mapToObj(i -> "test_" + i).toList())
        .build();
  }

  static JvmSummary createJvm(String id, Map<String, String> changedSettings) {
    return new JvmSummary(
        id, BuildTool.PYTEST, "4.1.4", "17", 2 * Bytes.GB, "set by -Xmx", changedSettings, null);
  }

  static Report createReport(List<JvmSummary> jvms, Finding... findings) {
    TestResult test = new TestResult("test_a", "1", TestOutcome.PASSED, 20, 1, 0, Bytes.MB);
    return new Report(1, List.of(findings), List.of(), true, jvms, List.of(test));
  }
}
