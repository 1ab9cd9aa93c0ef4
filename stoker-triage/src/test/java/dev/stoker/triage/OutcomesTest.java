package dev.stoker.triage;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.TestOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutcomesTest {
  @TempDir Path directory;

  private Path writeReport(String name, String xml) throws IOException {
    return Files.writeString(directory.resolve(name), xml);
  }

  @Test
  void readsOutcomeOfEachTestAndNumbersDuplicateNames() throws IOException {
    Path report =
        writeReport(
            "report.xml",
            """
            <testsuite>
              <testcase classname="a.B" name="flaky"><flakyFailure>error</flakyFailure></testcase>
              <testcase classname="a.B" name="fails"><failure>error</failure></testcase>
              <testcase classname="a.B" name="throws"><error/></testcase>
              <testcase classname="a.B" name="row[Row@1b2c3d4e]"><skipped/></testcase>
              <testcase classname="a.B" name="row[Row@5f6a7b8c]"/>
            </testsuite>
            """);

    assertThat(TestOutcomeReader.readOutcomes(List.of(report)))
        .containsExactly(
            entry("a.B.flaky", TestOutcome.PASSED),
            entry("a.B.fails", TestOutcome.FAILED),
            entry("a.B.throws", TestOutcome.FAILED),
            entry("a.B.row[Row@]", TestOutcome.SKIPPED),
            entry("a.B.row[Row@] #2", TestOutcome.PASSED));
  }

  @Test
  void ignoresOtherXmlAndReadsTruncatedReportUpToTheError() throws IOException {
    Path pom = writeReport("pom.xml", "<?xml version='1.0'?><project/>");
    Path truncated =
        writeReport(
            "report.xml",
            "<testsuite name='pytest'><testcase classname='tests.test_a' name='test_b'/><testc");

    assertThat(TestOutcomeReader.readOutcomes(List.of(pom, truncated)))
        .containsExactly(entry("tests/test_a.py::test_b", TestOutcome.PASSED));
  }
}
