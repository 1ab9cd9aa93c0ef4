package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceExcerptTest {
  @TempDir Path directory;

  private Optional<SourceExcerpt> readExcerpt(String file, String text, int line)
      throws IOException {
    Files.writeString(directory.resolve(file), text);
    return SourceExcerpt.read(
        new Location(file, line),
        new SourceFileReader(List.of(directory.resolve("other"), directory)));
  }

  @Test
  void takesThreeLinesOnEachSide() throws IOException {
    String text = "\uFEFFa\r\nf('b')\r\nc\r\nd\r\ne\r\nf";

    assertThat(readExcerpt("a.py", text, 2))
        .hasValue(new SourceExcerpt(1, List.of("a", "f('b')", "c", "d", "e")));
    assertThat(readExcerpt("a.py", text, 6))
        .hasValue(new SourceExcerpt(3, List.of("c", "d", "e", "f")));
    assertThat(readExcerpt("a.py", text, 7)).isEmpty();
    assertThat(readExcerpt(".env", text, 1)).isEmpty();
  }

  @Test
  void masksAValueWhoseKeyIsAboveTheExcerpt() throws IOException {
    String source = "options = {'password':\n\n  'a hunter2'}\n\n\nload('orders')";

    assertThat(readExcerpt("a.py", source, 6).orElseThrow().lines())
        .containsExactly("  '*********(redacted)'}", "", "", "load('orders')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".config(\"fs.s3a.secret.key\", \"hunter2\")",
        ".option(\"password\",\n    \"hunter2\")",
        "Map(\"password\" -> \"a hunter2\")",
        "val accessKey: String = \"hunter2\"",
        "url = \"jdbc:postgresql://me:hunter2@db/x\"",
        "// token=hunter2"
      })
  void masksSecrets(String code) throws IOException {
    assertThat(readExcerpt("a.scala", code, 1).orElseThrow().toString())
        .contains("redacted")
        .doesNotContain("hunter2");
  }
}
