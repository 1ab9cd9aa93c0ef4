package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TriageCommandTest {
  private static final String RECORDINGS = "../stoker-triage/src/test/resources/recordings/";
  private static final String FAILED_RUN_LOG = RECORDINGS + "pytest-cascade.log";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int runStoker(String... args) {
    return Main.createCommandLineParser()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err, true))
        .execute(args);
  }

  @Test
  void passingLogExitsWithZero() {
    assertThat(runStoker("triage", RECORDINGS + "pytest-green.log")).isZero();
  }

  @Test
  void readsStandardInput() throws IOException {
    InputStream original = System.in;
    try (InputStream log = Files.newInputStream(Path.of(FAILED_RUN_LOG))) {
      System.setIn(log);
      assertThat(runStoker("triage", "-")).isEqualTo(1);
    } finally {
      System.setIn(original);
    }
    assertThat(out.toString()).contains("heap-space", "test_price_lookup", "stdin:79");
  }

  @Test
  void unreadableFileExitsWithTwoAndOtherInputsAreReported() {
    assertThat(runStoker("triage", "--format", "json", "missing.log", FAILED_RUN_LOG)).isEqualTo(2);
    assertThat(err.toString().strip()).isEqualTo("stoker: missing.log does not exist.");
    assertThat(out.toString()).contains("\"kind\": \"heap-space\"");
  }
}
