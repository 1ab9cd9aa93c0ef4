package dev.stoker.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuppressionCommentsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "ignore cache-leek, cache-leek",
    "ignore cache-leek released by the scheduler, cache-leek",
    "ignore cache-leak2 released by the scheduler, cache-leak2",
    "ignore cache_leak released by the scheduler, cache_leak",
    "ignore Cache-Leak released by the scheduler, Cache-Leak",
    "ignore CacheLeak released by the scheduler, CacheLeak",
    "ignore heap-space released by the scheduler, heap-space",
    "ignore:     no-such-kind released by the scheduler, no-such-kind",
    "ignore[leak] released by the scheduler, leak",
    "ignore=leak released by the scheduler, leak"
  })
  void unknownKindSuppressesNothingAndIsReportedWithItsLocation(String directive, String kind) {
    SourceScanner.ScanResult result = scanLeakWithComment(directive);
    assertThat(result.findings()).extracting(Finding::kind).containsExactly("cache-leak");
    assertThat(result.warnings())
        .singleElement()
        .asString()
        .startsWith("a.py:2: ")
        .contains("unknown kind \"" + kind + "\"", "cache-leak, cache-unused");
    assertThat(result.inputErrors()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ignore cache-leak released by the scheduler",
        "ignore cache-leak long-lived",
        "ignore[cache-leak] released by the scheduler",
        "ignore(cache-leak): released by the scheduler",
        "ignore=cache-leak released by the scheduler",
        "ignore the cache is long-lived",
        "ignore cache is released by the scheduler",
        "ignore -- intentional",
        "ignore (intentional)",
        "ignore 意図的"
      })
  void reasonWithMatchingKindOrNoKindSuppressesTheFinding(String directive) {
    SourceScanner.ScanResult result = scanLeakWithComment(directive);
    assertThat(result.findings()).isEmpty();
    assertThat(result.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ignore",
        "ignore cache-leak",
        "ignore cache-unused read once",
        "ignore: cache-unused read once"
      })
  void missingReasonOrAnotherValidKindSuppressesNothing(String directive) {
    SourceScanner.ScanResult result = scanLeakWithComment(directive);
    assertThat(result.findings()).extracting(Finding::kind).containsExactly("cache-leak");
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void reportsUnknownKindsInCommentsOfFilesWithoutFindings() {
    SourceScanner.ScanResult result =
        new SampleProject(directory)
            .withFile("A.java", "import org.apache.spark.*;\n// stoker: ignore no-cleenup shared\n")
            .withFile(
                "B.scala", "import org.apache.spark._\n\n/* stoker: ignore plan-growth few */\n")
            .withFile("c.py", "import pyspark\nprint('stoker: ignore cache-leek in a string')\n")
            .scan(".");
    assertThat(result.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).startsWith("A.java:2: ").contains("no-cleenup"),
            warning -> assertThat(warning).startsWith("B.scala:3: ").contains("plan-growth"));
  }

  private SourceScanner.ScanResult scanLeakWithComment(String directive) {
    String text = SampleProject.LEAKING_SOURCE.stripTrailing() + "  # stoker: " + directive + "\n";
    return new SampleProject(directory).withFile("a.py", text).scan(".");
  }
}
