package dev.stoker.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrossFileScanTest {
  @TempDir Path directory;

  /** Each sample holds several files, each after a line {@code === PATH}. */
  @ParameterizedTest
  @CsvSource({
    "python, false",
    "scala, false",
    "java, false",
    "python, true",
    "scala, true",
    "java, true"
  })
  void reportsExactlyTheExpectedFindings(String language, boolean useBomAndCrlf) {
    SampleProject project = new SampleProject(directory);
    List<String> expected = new ArrayList<>();
    ClasspathResourceReader.readText(SampleProject.class, language + "-project.txt")
        .transform(sample -> List.of(sample.split("(?m)^=== ")))
        .stream()
        .skip(1)
        .forEach(
            file -> {
              String name = file.substring(0, file.indexOf('\n'));
              String text = file.substring(name.length() + 1);
              project.withFile(name, useBomAndCrlf ? "\uFEFF" + text.replace("\n", "\r\n") : text);
              expected.addAll(SampleProject.parseExpectedFindings(name, text));
            });
    assertThat(project.scanKindsAndLocations("."))
        .containsExactlyInAnyOrderElementsOf(expected)
        .isNotEmpty();
    assertThat(project.scan(".").inputErrors()).isEmpty();
  }

  @Test
  void reportsReturnedCacheOnlyIfTheCalleeFileIsScanned() {
    SampleProject project =
        new SampleProject(directory)
            .withFile("store.py", "def load(spark):\n    return spark.range(9).cache()\n")
            .withFile("job.py", "import store\ndef job(spark):\n    rows = store.load(spark)\n");
    assertThat(project.scan(".").findings())
        .extracting(Finding::message)
        .containsExactly("rows is returned cached by load(), and job() never releases it.");
    assertThat(project.scanKindsAndLocations("job.py")).isEmpty();
  }

  @Test
  void reportsReleaseMethodThatOmitsCachedField() {
    String text =
        """
        class Report:
            def __init__(self, spark):
                self.rows = spark.range(9).cache()
            def close(self):
                self.log.flush()
        """;
    assertThat(new SampleProject(directory).withFile("a.py", text).scan(".").findings())
        .extracting(Finding::message)
        .containsExactly("rows is cached, and close() at line 4 does not release it.");
  }
}
