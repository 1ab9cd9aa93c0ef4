package dev.stoker.triage;

import static dev.stoker.triage.Recordings.formatRows;
import static dev.stoker.triage.Recordings.readText;
import static dev.stoker.triage.Recordings.triageFiles;
import static dev.stoker.triage.Recordings.triageText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingsTest {
  static Set<String> listInputs() {
    return Recordings.readExpectedRows().keySet();
  }

  @ParameterizedTest
  @MethodSource("listInputs")
  void producesExpectedFindings(String input) {
    assertThat(formatRows(triageFiles(input.split(" \\+ "))))
        .isEqualTo(Recordings.readExpectedRows().get(input));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pytest-cascade.log",
        "pytest-cascade.xml",
        "surefire-forks.log",
        "sbt.log",
        "gradle.log"
      })
  void evidenceLineNumbersMatchInput(String name) {
    String[] lines = readText(name).replace("&lt;", "<").replace("&gt;", ">").split("\n");
    List<Evidence> evidence =
        triageFiles(name).stream().flatMap(f -> f.evidence().stream()).toList();
    assertThat(evidence)
        .isNotEmpty()
        .allSatisfy(e -> assertThat(lines[e.source().line() - 1]).contains(e.text()));
  }

  @ParameterizedTest
  @CsvSource({
    "surefire-small-heap.log, <argLine>-Xmx",
    "surefire-fork-oom.log, <argLine>-Xmx",
    "gradle-test-heap.log, maxHeapSize",
    "gradle-build-heap.log, org.gradle.jvmargs",
    "sbt-reports/TEST-shop.RankingSuite.xml, javaOptions",
    "pytest-cascade.log, spark.driver.memory",
    "pytest-cascade.xml, junit_logging"
  })
  void fixMatchesBuildTool(String name, String expectedText) {
    assertThat(triageFiles(name).get(0).fix()).contains(expectedText);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tb-auto.log",
        "tb-short.log",
        "tb-line.log",
        "tb-native.log",
        "tb-no.log",
        "plain.xml"
      })
  void everyTracebackStyleYieldsSameTestsWithPasswordMasked(String style) {
    List<Finding> findings = triageFiles("pytest-" + style);
    assertThat(findings).extracting(Finding::kind).containsOnly("test-failure");
    assertThat(findings)
        .extracting(Finding::test)
        .containsExactlyInAnyOrder(
            "test_plain.py::test_needs_fixture",
            "test_plain.py::test_fails",
            "test_plain.py::test_text[a - b]",
            "test_plain.py::test_text[c::d e]");
    assertThat(findings.toString()).contains("KeyError: 'region'").doesNotContain("hunter2");
  }

  @Test
  void groupsCollateralPerWorker() {
    List<Finding> findings = triageFiles("xdist-two-jvms.log");
    assertThat(findings.get(0).collateral())
        .containsExactly("test_workers.py::test_report[3]", "test_workers.py::test_report[4]");
    assertThat(findings.get(0).evidence().toString()).contains("Unsafe_PutLong", "hs_err_pid");
    assertThat(findings.get(1).message()).contains("The input does not show the cause");
  }

  @Test
  void crashReportExplainsCrashOnlyIfUnambiguous() {
    assertThat(formatRows(triageFiles("pytest-cascade.xml", "hs_err_pid13330.log")))
        .singleElement()
        .asString()
        .startsWith("jvm-native-crash | test_leaked_caches.py::test_price_lookup");
    List<Finding> twoCrashFindings = triageFiles("xdist-two-jvms.xml", "hs_err_pid13330.log");
    assertThat(twoCrashFindings).filteredOn(f -> f.kind().equals("jvm-died")).hasSize(2);
    assertThat(twoCrashFindings).anyMatch(f -> f.message().contains("does not show which one"));
  }

  @Test
  void xmlSuppliesMessageThatGradleConsoleOmits() {
    assertThat(triageFiles("gradle.log").get(4).fix()).contains("build/test-results");
    assertThat(triageFiles("gradle.log", "gradle-results").get(4).message())
        .contains("expected: <3> but was: <2>");
  }

  @Test
  void gradleBuildErrorQuotesItsInnermostCause() {
    assertThat(triageFiles("gradle-missing-dependency.log").get(0).message())
        .contains("Could not find org.apache.spark:spark-sql_2.13:9.9.9");
  }

  @Test
  void scalaTestRunnerLogIsTruncatedOnlyWithoutItsSummary() {
    String log = readText("scalatest-runner-green.log");
    assertThat(
            triageText(
                log.replace(
                    "- rounds 1", "java.net.ConnectException: Connection refused\n- rounds 1")))
        .isEmpty();
    assertThat(formatRows(triageText(log.substring(0, log.indexOf("Run completed")))))
        .containsExactly("run-cut-short | PriceSuite | - | 0");
  }

  @Test
  void parsesSeveralInvocationsInOneLog() {
    String log =
        readText("surefire-flaky.log")
            + "\n"
            + readText("pytest-broadcast.log")
            + readText("surefire-small-heap.log")
            + "\n"
            + readText("pytest-green.log");
    List<Finding> findings = triageText(log);
    assertThat(findings)
        .extracting(Finding::kind)
        .containsExactly("broadcast-oom", "heap-too-small");
    assertThat(findings.get(1).fix()).contains("argLine");
  }

  @Test
  void ignoresUnrelatedErrorsUnlessCiJobFails() {
    String unrelatedError = "psql: could not connect to server: Connection refused\n";
    assertThat(triageText(unrelatedError + readText("pytest-green.log") + unrelatedError))
        .isEmpty();
    assertThat(
            formatRows(
                triageText(
                    readText("pytest-green.log")
                        + unrelatedError
                        + "##[error]Process completed with exit code 2.\n")))
        .containsExactly("external-service-down | - | - | 0");
  }

  @Test
  void assertionThatQuotesErrorIsTestFailure() {
    String quoted = "java.lang.OutOfMemoryError: Java heap space";
    assertThat(
            triageText(
                readText("pytest-tb-short.log")
                    .replace("E   assert [1, 2]", "E   assert '" + quoted + "'")))
        .extracting(Finding::kind)
        .containsOnly("test-failure");
    assertThat(formatRows(triageText(readText("surefire-forks.log").replace("<2>", quoted))))
        .isEqualTo(formatRows(triageFiles("surefire-forks.log")));
  }

  @Test
  void broadcastGuardRejectionHasSpecificFix() {
    String rejection =
        "dev.stoker.spark.broadcast.BroadcastTooLarge: The broadcast of [j, v] needed at least"
            + " 900 MB, but 300 MB were free. This join cannot run without it, so Stoker failed"
            + " the query to keep the JVM.";
    String log = readText("pytest-tb-short.log").replace("KeyError: 'region'", rejection);
    Finding first = triageText(log).get(0);
    assertThat(first.kind()).isEqualTo("broadcast-oom");
    assertThat(first.message()).contains("900 MB");
    assertThat(first.fix()).contains("Add an equality").doesNotContain("hint");
    assertThat(triageFiles("pytest-broadcast.log").get(0).fix()).contains("hint");
  }

  @Test
  void databaseConnectionErrorAfterCrashIsNotCollateral() {
    String sourceLog = readText("pytest-many.log");
    String databaseTraceback =
        sourceLog.substring(
            sourceLog.indexOf("_ test_reads_database _"),
            sourceLog.indexOf("_ test_reads_database_from_jvm _"));
    String log =
        readText("pytest-cascade.log")
            .replace("------------- generated xml", databaseTraceback + "\n-");
    assertThat(formatRows(triageText(log)))
        .containsExactly(
            formatRows(triageFiles("pytest-cascade.log")).get(0),
            "external-service-down | test_reads_database | test_many.py:65 | 0");
  }

  @Test
  void setupErrorsPrintedBeforeCrashAreCollateral() {
    String log = readText("pytest-cascade.log");
    String lastTraceback =
        log.substring(
            log.indexOf("_ test_small_report[11] _"), log.indexOf("------------- generated xml"));
    String errors =
        "=== ERRORS ===\n"
            + lastTraceback.replace("_ test_small_report[11]", "_ ERROR at setup of test_later");
    List<Finding> findings = triageText(log.replaceFirst("(?m)^(?==+ FAILURES)", errors));
    assertThat(findings).hasSize(1);
    assertThat(findings.get(0).test()).endsWith("test_price_lookup");
    assertThat(findings.get(0).collateral()).hasSize(12).contains("test_later");
  }

  @Test
  void uninitializedClassErrorWithoutCauseIsCollateral() {
    // Older JDKs do not repeat the first error as a cause.
    String log =
        readText("gradle.log").replaceFirst(".*ExceptionInInitializerError: Exception.*", "");
    assertThat(formatRows(triageText(log))).isEqualTo(formatRows(triageFiles("gradle.log")));
  }

  @Test
  void truncatedLogReportsRunningTest() {
    String log = readText("surefire-fork-oom.log");
    assertThat(formatRows(triageText(log.substring(0, log.indexOf("[ERROR]")))))
        .containsExactly("run-cut-short | shop.RankingTest | - | 0");
  }

  @Test
  void ignoresCodegenSizeErrorAfterFallback() {
    String error = "ERROR CodeGenerator: InternalCompilerException: Code grows beyond 64 KB\n";
    assertThat(triageText(error)).extracting(Finding::kind).containsExactly("codegen-64kb");
    assertThat(
            triageText(
                error
                    + "WARN WholeStageCodegenExec: Whole-stage codegen disabled for plan (id=1):\n"))
        .isEmpty();
  }
}
