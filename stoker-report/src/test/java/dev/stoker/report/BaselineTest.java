package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.core.Finding;
import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest {
  private final Finding acceptedLeak = ReportFixtures.createLeak("orders.py", 12);
  private Path file;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    file = directory.resolve("ci/baseline.json");
  }

  private ReportPublisher.Outcome publish(boolean write, Finding... findings) {
    Settings settings =
        Settings.DEFAULTS.withOverrides(
            Map.of(
                "spark.stoker.failOn", "cache-leak",
                "spark.stoker.baseline", file,
                "spark.stoker.writeBaseline", write));
    return ReportPublisher.publish(
        ReportFixtures.createReport(List.of(), findings),
        settings,
        file.resolveSibling("../out").normalize(),
        Map.of());
  }

  @Test
  void aRunFailsOnlyOnNewFindings() throws IOException {
    assertThat(publish(true, acceptedLeak).failsRun()).isFalse();
    String written = Files.readString(file);
    Finding moved = ReportFixtures.createLeak("orders.py", 40);

    assertThat(publish(false, moved).failsRun()).isFalse();
    ReportPublisher.Outcome withNewLeak =
        publish(false, moved, ReportFixtures.createLeak("prices.py", 1));
    assertThat(withNewLeak.failsRun()).isTrue();
    assertThat(withNewLeak.text())
        .contains("prices.py", "hides 1 accepted")
        .doesNotContain("at orders.py");
    assertThat(publish(false, acceptedLeak, moved).failsRun())
        .as("a second copy of the line")
        .isTrue();
    assertThat(publish(false).text()).contains("1 more did not occur");
    assertThat(file).hasContent(written);
  }

  @Test
  void aMissingBaselineAcceptsNothingAndIsNotCreated() {
    ReportPublisher.Outcome outcome = publish(false, acceptedLeak);

    assertThat(outcome.failsRun()).isTrue();
    assertThat(outcome.text()).contains("baseline.json does not exist");
    assertThat(file).doesNotExist();
  }

  @Test
  void isNotWrittenFromAnIncompleteReport() {
    Report incomplete =
        new Report(1, List.of(acceptedLeak), List.of(), false, List.of(), List.of());

    assertThatThrownBy(() -> Baseline.apply(incomplete, file, true))
        .hasMessageContaining("the report is incomplete");
    assertThat(file).doesNotExist();
  }

  @Test
  void acceptsCrlfAndAByteOrderMark() throws IOException {
    publish(true, acceptedLeak);
    Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));

    assertThat(publish(false, acceptedLeak).failsRun()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<project/>",
        "{\"findings\": []}",
        "{\"baselineVersion\": 2, \"accepted\": []}",
        "{\"baselineVersion\": 1, \"accepted\": [null]}"
      })
  void neitherReadsNorOverwritesAnotherFile(String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);

    for (boolean write : List.of(false, true)) {
      assertThatThrownBy(() -> Baseline.apply(Report.of(List.of(acceptedLeak)), file, write))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("baseline.json is");
    }
    assertThat(file).hasContent(text);
  }
}
