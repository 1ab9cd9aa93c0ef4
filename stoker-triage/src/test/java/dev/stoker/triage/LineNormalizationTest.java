package dev.stoker.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineNormalizationTest {
  /** Applies each format to every line of every recorded log, and expects identical findings. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s\r",
        "\u001b[1m\u001b[31m%s\u001b[0m",
        "[Stage 3:====>      (1 + 2) / 4]\r      \r%s",
        "2027-01-04T13:24:38.1234567Z %s",
        "build (3.5)\tRun tests\t2027-01-04T13:24:38.1234567Z %s",
        "2027-01-04T13:24:38.123456Z 01O \u001b[0K%s",
        "[2027-01-04T13:24:38.123Z] %s",
        "13:24:38  \u001b[8mha:////4Nq+/x==\u001b[0m%s",
        "\u001b[36mtests-1  |\u001b[0m %s",
        "2027-01-04T13:24:38.1234567Z #12 3.456 %s"
      })
  void ignoresTerminalAndCiFormatting(String format) {
    String prefix = format.substring(0, format.indexOf("%s"));
    String suffix = format.substring(format.indexOf("%s") + 2);
    for (String name : Recordings.listLogNames()) {
      String log = Recordings.readText(name);
      String wrapped = "\uFEFF" + prefix + log.replace("\n", suffix + "\n" + prefix);
      assertThat(Recordings.triageText(wrapped)).as(name).isEqualTo(Recordings.triageText(log));
    }
  }

  @Test
  void treatsNoBreakSpacesAsSpaces() {
    String log = Recordings.readText("gradle.log");
    assertThat(Recordings.triageText(log.replace(' ', '\u00a0')))
        .isEqualTo(Recordings.triageText(log));
  }

  @Test
  void ignoresGzipAndWindowsLineEndings() throws IOException {
    for (String name : List.of("pytest-cascade.log", "pytest-cascade.xml")) {
      String text = Recordings.readText(name);
      byte[] compressed =
          Recordings.compressGzip(("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8));
      assertThat(Recordings.readBytes(compressed).computeFindings())
          .isEqualTo(Recordings.triageText(text));
    }
  }
}
