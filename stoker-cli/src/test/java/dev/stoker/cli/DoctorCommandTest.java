package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandTest {
  @TempDir Path directory;
  private String output = "";

  private int runDoctor(String... options) {
    StringWriter text = new StringWriter();
    PrintWriter writer = new PrintWriter(text, true);
    String[] arguments =
        Stream.concat(Stream.of("doctor", directory.toString()), Stream.of(options))
            .toArray(String[]::new);
    int status = Main.createCommandLineParser().setOut(writer).setErr(writer).execute(arguments);
    output = text.toString();
    return status;
  }

  @Test
  void exitStatusReflectsFindingsNotInBaseline() throws IOException {
    String baseline = "--baseline=" + directory.resolve("baseline.json");
    assertThat(runDoctor()).isEqualTo(2);
    Files.writeString(directory.resolve("build.gradle"), "test { maxHeapSize = '100m' }");

    assertThat(runDoctor()).isEqualTo(1);
    assertThat(output).contains("heap-too-small at build.gradle:1", "\ntest { maxHeapSize = '");
    assertThat(runDoctor("--format=sarif")).isEqualTo(1);
    assertThat(output).contains("\"ruleId\": \"heap-too-small\"");

    assertThat(runDoctor(baseline)).isEqualTo(2);
    assertThat(runDoctor("--write-baseline")).isEqualTo(2);
    assertThat(runDoctor(baseline, "--write-baseline")).isZero();
    Files.writeString(directory.resolve("build.gradle"), "\n\ntest { maxHeapSize = '100m' }");
    assertThat(runDoctor(baseline)).isZero();
    Files.writeString(directory.resolve("build.gradle"), "test { maxHeapSize = '9000g' }");
    assertThat(runDoctor(baseline)).isEqualTo(1);
  }
}
