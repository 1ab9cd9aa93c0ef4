package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Json;
import dev.stoker.core.Settings;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportPublisherTest {
  private final Report report =
      ReportFixtures.createReport(List.of(), ReportFixtures.createLeak("orders.py", 12));

  @TempDir Path directory;

  private ReportPublisher.Outcome publish(Map<String, String> settings) {
    return ReportPublisher.publish(
        report, Settings.DEFAULTS.withOverrides(settings), directory.resolve("out"), Map.of());
  }

  @Test
  void writesTheReport() throws IOException {
    assertThat(publish(Map.of()).failsRun()).isFalse();
    assertThat(Json.read(Files.readString(directory.resolve("out/report.json")), Report.class))
        .isEqualTo(report);
  }

  @Test
  void failsOnlyOnTheKindsInFailOn() {
    assertThat(publish(Map.of("spark.stoker.failOn", "jvm-died")).failsRun()).isFalse();
    ReportPublisher.Outcome failed = publish(Map.of("spark.stoker.failOn", "jvm-died,cache-leak"));
    assertThat(failed.failsRun()).isTrue();
    assertThat(failed.text()).contains("fails on cache-leak");
  }

  @Test
  void failOnFailsAnIncompleteRun() {
    Report incomplete = new Report(1, List.of(), List.of(), false, List.of(), List.of());
    Settings failOn = Settings.DEFAULTS.withOverrides(Map.of("spark.stoker.failOn", "cache-leak"));

    ReportPublisher.Outcome outcome =
        ReportPublisher.publish(incomplete, failOn, directory, Map.of());

    assertThat(outcome.failsRun()).isTrue();
    assertThat(outcome.text()).contains("not fully checked for cache-leak");
    assertThat(
            ReportPublisher.publish(incomplete, Settings.DEFAULTS, directory, Map.of()).failsRun())
        .isFalse();
  }

  @Test
  void onlyAFailedTestAddsThePointerToCompare() {
    TestResult failed = new TestResult("test_a", "1", TestOutcome.FAILED, 1, 0, 0, 0);
    Report failing = new Report(1, List.of(), List.of(), true, List.of(), List.of(failed));

    assertThat(ReportPublisher.publish(failing, Settings.DEFAULTS, directory, Map.of()).text())
        .contains("docs/differences.md", "stoker compare");
    assertThat(publish(Map.of()).text()).doesNotContain("stoker compare");
  }

  @Test
  void printsTheFindingsIfTheDirectoryIsNotWritable() throws IOException {
    Files.createFile(directory.resolve("out"));

    assertThat(publish(Map.of()).text()).contains("orders.py:12", "Could not write the report");
  }
}
