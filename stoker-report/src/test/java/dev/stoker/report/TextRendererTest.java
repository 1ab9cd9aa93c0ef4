package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Location;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextRendererTest {
  @Test
  void groupsJvmsAndSortsBySeverity() {
    Report report =
        ReportFixtures.createReport(
            List.of(
                ReportFixtures.createJvm(
                    "1", Map.of("spark.ui.enabled", "false", "spark.local.dir", "/a")),
                ReportFixtures.createJvm(
                    "2", Map.of("spark.ui.enabled", "false", "spark.local.dir", "/b"))),
            ReportFixtures.createLeak("orders.py", 12),
            ReportFixtures.createCrash(11));

    assertThat(TextRenderer.renderMostSevereFindings(ReportSanitizer.sanitize(report)))
        .isEqualTo(
            """
            stoker: Spark 4.1.4, Java 17, 2 JVMs
              heap        2 GB (set by -Xmx)
              changed     spark.local.dir=(one per JVM)  spark.ui.enabled=false

            error: jvm-died
              The JVM was killed.
              test        test_prices.py::test_lookup
              evidence    build.log:40: Killed
              fix         %s
              collateral  test_0
                          test_1
                          test_2
                          ... and 8 more in the report

            warning: cache-leak at orders.py:12 (2 times, 142 MB in total)
              71 MB stayed cached after the test ended.
              test        test_orders.py::test_daily[3]
              fix         %s

            stoker: 1 error, 1 warning in 1 test.
            """
                .formatted(report.findings().get(1).fix(), report.findings().get(0).fix()));
  }

  @Test
  void nothingFoundIsOneLine() {
    assertThat(ReportFormat.TEXT.render(Report.of(List.of())))
        .isEqualTo("stoker: Nothing found.\n");
  }

  @Test
  void anIncompleteReportNeverSaysNothingFound() {
    Report report = new Report(1, List.of(), List.of("No JVM ran."), false, List.of(), List.of());

    assertThat(ReportFormat.TEXT.render(report))
        .contains("No JVM ran.", "Incomplete")
        .doesNotContain("Nothing found");
  }

  @Test
  void onlyTheSummaryOmitsFindings() {
    Report report =
        Report.of(
            IntStream.range(0, 30).mapToObj(i -> ReportFixtures.createLeak(i + ".py", 1)).toList());

    assertThat(ReportFormat.TEXT.render(report)).contains("29.py:1");
    assertThat(TextRenderer.renderMostSevereFindings(report))
        .contains("20 more findings")
        .doesNotContain("29.py:1");
  }

  @Test
  void showsNeitherSecretsNorControlCodes() {
    Finding finding =
        Finding.of("cache-leak", "Leak.").test("t[\u001b[2Jpassword=hunter2]").build();
    Report report =
        ReportFixtures.createReport(
            List.of(ReportFixtures.createJvm("1", Map.of("a.token", "hunter2"))), finding);

    assertThat(ReportFormat.TEXT.render(report)).doesNotContain("hunter2").doesNotContain("\u001b");
  }

  @Test
  void aNameThatOnlyMentionsATokenIsKept() {
    Finding finding =
        Finding.of("cache-leak", "Leak.")
            .test("test_token.py::test_a")
            .at(new Location("tokenizer.py", 3))
            .build();

    assertThat(ReportFormat.TEXT.render(Report.of(List.of(finding))))
        .contains("test_token.py::test_a", "tokenizer.py:3");
  }
}
