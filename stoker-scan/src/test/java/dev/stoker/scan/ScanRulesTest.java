package dev.stoker.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ScanRulesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @FieldSource("dev.stoker.scan.SampleProject#SAMPLES")
  void reportsExactlyTheExpectedFindings(String name) {
    String text = SampleProject.loadSample(name);
    SampleProject project = new SampleProject(directory).withFile(name, text);
    assertThat(project.scanKindsAndLocations("."))
        .containsExactlyElementsOf(SampleProject.parseExpectedFindings(name, text))
        .isNotEmpty();
    assertThat(project.scan(name).inputErrors()).isEmpty();
  }

  @ParameterizedTest
  @FieldSource("dev.stoker.scan.SampleProject#SAMPLES")
  void bomAndCrlfDoNotChangeTheResult(String name) {
    String text = SampleProject.loadSample(name);
    SampleProject project = new SampleProject(directory).withFile(name, text);
    SourceScanner.ScanResult expected = project.scan(name);
    assertThat(project.withFile(name, "\uFEFF" + text.replace("\n", "\r\n")).scan(name))
        .isEqualTo(expected);
  }

  @Test
  void reportsTheVariableAndTheReturnThatSkipsTheRelease() {
    String text =
        """
        # Größe 📦
        def job(spark):
            größe = spark.range(9).cache()
            if report(größe):
                return
            größe.unpersist()
        """;
    Finding leak = new SampleProject(directory).withFile("a.py", text).scan(".").findings().get(0);
    assertThat(leak.message())
        .isEqualTo("größe is cached, and the return at line 5 skips its release.");
    assertThat(leak.evidence())
        .extracting(Evidence::text)
        .containsExactly("größe = spark.range(9).cache()", "return");
  }

  @Test
  void fingerprintsIgnoreLineNumbersAndDifferForDuplicateLines() {
    String text =
        SampleProject.LEAKING_SOURCE
            + "    spark.range(9).cache()\n"
            + SampleProject.LEAKING_SOURCE.replace("job", "other");
    List<String> before = scanFingerprints(text);
    assertThat(before).hasSize(3).doesNotHaveDuplicates();
    assertThat(scanFingerprints("import os\n\n" + text)).isEqualTo(before);
  }

  private List<String> scanFingerprints(String text) {
    return new SampleProject(directory)
        .withFile("a.py", text).scan(".").findings().stream().map(Finding::fingerprint).toList();
  }

  @Test
  void appliesCleanupAndPerTestSessionsFromConftest() {
    String sharedSessionFixture =
        "@pytest.fixture(scope='session')\ndef spark():\n    return SparkSession.builder.getOrCreate()\n";
    String cleanupFixture =
        "@pytest.fixture(autouse=True)\ndef clear_caches(spark):\n    yield\n    spark.catalog.clearCache()\n";
    SampleProject project =
        new SampleProject(directory)
            .withFile(
                "unit/test_a.py",
                "def test_a(spark):\n    spark.range(9).cache()\ndef test_b(spark):\n    spark.stop()\n");
    assertThat(project.withFile("conftest.py", sharedSessionFixture).scanKindsAndLocations("."))
        .containsExactly(
            "no-cleanup conftest.py:3",
            "cache-leak unit/test_a.py:2",
            "stopped-context unit/test_a.py:4");
    assertThat(
            project
                .withFile("conftest.py", sharedSessionFixture + cleanupFixture)
                .scanKindsAndLocations("."))
        .containsExactly("stopped-context unit/test_a.py:4");
    assertThat(
            project
                .withFile("conftest.py", sharedSessionFixture.replace("scope='session'", ""))
                .scanKindsAndLocations("."))
        .containsExactly("cache-leak unit/test_a.py:2");
  }

  @Test
  void appliesCleanupFromBaseClass() {
    SampleProject project =
        new SampleProject(directory)
            .withFile("Middle.java", "class Middle extends Base {}")
            .withFile(
                "ATest.java",
                "class ATest extends Middle { @Test void a() { spark.range(9).cache(); } }");
    assertThat(project.scanKindsAndLocations(".")).containsExactly("cache-leak ATest.java:1");
    project.withFile(
        "Base.java", "class Base { @AfterEach void end() { spark.catalog().clearCache(); } }");
    assertThat(project.scanKindsAndLocations(".")).isEmpty();
  }

  @Test
  void parsesFileWhoseOnlyCandidateIsALoop() {
    String growingAssignment = "df = df.withColumn(name, next)";
    SampleProject project =
        new SampleProject(directory)
            .withFile(
                "A.java",
                "class A {\n void a() {\n  while (go()) {\n   "
                    + growingAssignment
                    + ";\n  }\n }\n}")
            .withFile(
                "B.scala",
                "object B {\n var df = load()\n while (go()) " + growingAssignment + "\n}")
            .withFile("c.py", "while go():\n# why\n    " + growingAssignment + "\n");
    assertThat(project.scanKindsAndLocations("."))
        .containsExactly(
            "plan-explosion A.java:4", "plan-explosion B.scala:3", "plan-explosion c.py:3");
  }

  @Test
  void ignoresFileThatDoesNotUseSpark() {
    String text = "import dask\ndef job(df):\n    df.persist()\n";
    assertThat(new SampleProject(directory).withFile("a.py", text).scanKindsAndLocations("a.py"))
        .isEmpty();
    assertThat(
            new SampleProject(directory)
                .withFile("a.py", text.replace("dask", "os"))
                .scanKindsAndLocations("a.py"))
        .hasSize(1);
  }
}
