package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users keep these files. Every later release must open them, so the fixtures never change. */
class BackwardCompatibilityTest {
  private static String readFixture(String name) {
    return ClasspathResourceReader.readText(BackwardCompatibilityTest.class, "version-1/" + name);
  }

  @Test
  void aVersion1ReportRendersInEveryFormat() {
    Report report = Json.read(readFixture("report.json"), Report.class);

    assertThat(report.tests()).isEqualTo(ReportFixtures.createReport(List.of()).tests());
    for (ReportFormat format : ReportFormat.values()) {
      assertThat(format.render(report)).contains("orders.py", "71 MB", "test_lookup", "build.log");
    }
    assertThat(HtmlRenderer.render(report, new SourceFileReader(List.of())))
        .contains("Spark 4.1.4", "71 MB");
  }

  @Test
  void aVersion1BaselineMatchesCurrentFindings(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("baseline.json"), readFixture("baseline.json"));
    Report current =
        Report.of(
            List.of(
                ReportFixtures.createLeak("orders.py", 99),
                ReportFixtures.createCrash(0),
                ReportFixtures.createLeak("new.py", 1)));

    assertThat(Baseline.apply(current, file, false).findings())
        .containsExactly(ReportFixtures.createLeak("new.py", 1));
  }
}
