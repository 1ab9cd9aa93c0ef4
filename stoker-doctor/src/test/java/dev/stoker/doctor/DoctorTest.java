package dev.stoker.doctor;

import static dev.stoker.doctor.SampleProject.formatPom;
import static dev.stoker.doctor.SampleProject.formatSurefirePlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.core.Finding;
import dev.stoker.core.UsageException;
import dev.stoker.doctor.model.ProjectFileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Most tests write a misconfigured project, apply the finding's fix, and expect no findings. */
class DoctorTest {
  private static final String HEAP_PROPERTY =
      "<properties><argLine>-Xmx1g</argLine></properties>\n";

  private SampleProject project;

  @BeforeEach
  void createProject(@TempDir Path directory) {
    project = new SampleProject(directory);
  }

  private Finding assertFixResolvesFinding(String kind, String expectedLocation)
      throws IOException {
    List<Finding> findings = project.runDoctor();
    assertThat(findings).extracting(Finding::kind).containsExactly(kind);
    Finding finding = findings.get(0);
    assertThat(String.valueOf(finding.location())).isEqualTo(expectedLocation);

    project.applyFix(finding.fix());

    assertThat(project.runDoctor()).as("after: %s", finding.fix()).isEmpty();
    return finding;
  }

  private static String formatDependency(String group, String artifact, String version) {
    return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>\n"
        .formatted(group, artifact, version);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <skip>false</skip>                                  | heap-unset             | 2
          <argLine/>                                          | heap-unset             | 2
          <argLine>~  --add-opens=a/b=ALL-UNNAMED~</argLine>  | heap-unset             | 2
          <forkCount>0</forkCount>~<argLine>-Xmx2g</argLine>  | heap-unset             | 8
          <argLine>-Xmx256m</argLine>                         | heap-too-small         | 7
          <forkCount>4</forkCount>                            | heap-exceeds-container | 2
          <forkCount>4</forkCount>~<argLine>-Xmx4g</argLine>  | heap-exceeds-container | 8
          <forkCount>2C</forkCount>~<argLine>-Xmx1g</argLine> | heap-exceeds-container | 8
          <argLine>-XX:MaxRAMPercentage=99</argLine>          | heap-exceeds-container | 7
          """)
  void fixesMavenHeap(String configuration, String kind, int line) throws IOException {
    project.writeFile(
        "pom.xml",
        formatPom(formatSurefirePlugin(configuration.replace('~', '\n'))).replace("\n", "\r\n"));
    assertFixResolvesFinding(kind, "pom.xml:" + line);
  }

  @Test
  void copiesMavenJvmHeapToArgLine() throws IOException {
    project
        .writeFile("pom.xml", formatPom("<properties>\n</properties>"))
        .writeFile(".mvn/jvm.config", "-Xmx6g");

    assertThat(assertFixResolvesFinding("heap-unset", ".mvn/jvm.config:1").fix())
        .isEqualTo("Replace pom.xml:4 with:\n<properties>\n<argLine>-Xmx6g</argLine>");
  }

  @Test
  void reportsInheritedSettingOnceInParentPom() throws IOException {
    String child =
        "<project><parent><artifactId>top</artifactId></parent>"
            + formatSurefirePlugin("<argLine>-Xmx${heap}</argLine>")
            + "</project>";
    project.writeFile("a/pom.xml", child).writeFile("b/pom.xml", child);
    project.writeFile(
        "pom.xml",
        formatPom(
            "<modules><module>a</module><module>b</module></modules>\n"
                + "<properties><heap>12g</heap></properties>"));

    assertFixResolvesFinding("heap-exceeds-container", "pom.xml:5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          build.gradle     | plugins { id 'java' }                                  | heap-unset             | 1
          build.gradle.kts | plugins { java }                                       | heap-unset             | 1
          build.gradle     | test {~ maxHeapSize = '4g'~ maxParallelForks = 4~}     | heap-exceeds-container | 2
          build.gradle.kts | tasks.test {~ jvmArgs("-Xmx300m")~}                    | heap-too-small         | 2
          build.sbt        | name := "a"~Test / javaOptions += "-Xmx2g"             | heap-unset             | 2
          build.sbt        | Test / fork := true                                    | heap-unset             | 1
          build.sbt        | fork := true~javaOptions ++= Seq(~  "-Xmx16G"~)        | heap-exceeds-container | 3
          conftest.py      | def f():~    return SparkSession.builder.getOrCreate() | heap-unset             | 2
          conftest.py      | SparkSession.builder~SparkSession.builder              | heap-unset             | 1
          conftest.py      | b.config('spark.driver.memory', '15g')                 | heap-exceeds-container | 1
          """)
  void fixesGradleSbtAndPytestHeap(String file, String text, String kind, int line)
      throws IOException {
    project.writeFile(file, text.replace('~', '\n'));
    assertFixResolvesFinding(kind, file + ":" + line);
  }

  @Test
  void reducesXdistWorkerCount() throws IOException {
    project.writeFile("pytest.ini", "[pytest]\naddopts =\n    -n 16\n");
    project.environment.put("SPARK_DRIVER_MEMORY", "2g");

    assertThat(assertFixResolvesFinding("heap-exceeds-container", "null").fix())
        .isEqualTo(
            "Replace pytest.ini:3 with:\n    -n 8\n"
                + "Run in your shell:\nexport SPARK_DRIVER_MEMORY='512m'");
  }

  @ParameterizedTest
  @CsvSource({
    "spark-sql_2.12,     3.5.1, org.apache.spark, spark-hive_2.12,    3.4.0,   8",
    "spark-sql_2.12,     3.5.1, io.delta,         delta-spark_2.13,   3.2.0,   8",
    "spark-sql_2.13,     3.5.1, org.scala-lang,   scala-library,      2.12.18, 8",
    "spark-sql_${scala}, 4.0.0, io.delta,         delta-spark_${scala}, 4.0.0, 5",
  })
  void fixesMavenVersionMismatch(
      String spark, String sparkVersion, String group, String artifact, String version, int line)
      throws IOException {
    project.writeFile(
        "pom.xml",
        formatPom(
            HEAP_PROPERTY
                + "<properties><scala>2.12</scala></properties>\n<dependencies>\n"
                + formatDependency("org.apache.spark", spark, sparkVersion)
                + formatDependency(group, artifact, version)
                + "</dependencies>"));
    assertFixResolvesFinding("version-mismatch", "pom.xml:" + line);
  }

  @Test
  void checksGradleToolchainAgainstCatalogSparkVersion() throws IOException {
    project.writeFile(
        "build.gradle.kts", "tasks.test { maxHeapSize = \"1g\" }\nkotlin { jvmToolchain(11) }");
    project.writeFile(
        "gradle/libs.versions.toml",
        """
        [versions]
        spark = "4.0.1"
        [libraries]
        sql = { module = "org.apache.spark:spark-sql_2.13", version.ref = "spark" }
        """);

    assertThat(assertFixResolvesFinding("version-mismatch", "build.gradle.kts:2").message())
        .isEqualTo("Spark 4.0 supports Java 17 to 21, and the tests run on Java 11.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hive = 'org.apache.spark:spark-hive_2.12:3.4.0'",
        "hive = { module = 'org.apache.spark:spark-hive_2.12', version = '3.4.0' }",
        "hive = { version = '3.4.0', name = 'spark-hive_2.12', group = 'org.apache.spark' }",
        "'hive.old' = { module = 'org.apache.spark:spark-hive_2.13', version = { ref = 'spark' } }"
      })
  void fixesVersionMismatchInGradleCatalog(String library) throws IOException {
    project.writeFile("build.gradle", "test { maxHeapSize = '1g' }");
    project.writeFile(
        "gradle/libs.versions.toml",
        """
        [versions]
        spark = "3.5.1"
        [libraries]
        sql = { module = "org.apache.spark:spark-sql_2.12", version.ref = "spark" }
        """
            + library);
    assertFixResolvesFinding("version-mismatch", "gradle/libs.versions.toml:5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [project]~name = 'a'~[tool.pytest.ini_options]~addopts = '-q'           | heap-unset             | 3
          [tool.pytest]~env = [~  'A=1',~  'SPARK_DRIVER_MEMORY=15g',~]           | heap-exceeds-container | 4
          [tool.pytest]~spark_options = { "spark.driver.memory" = "100m" }        | heap-too-small         | 2
          [tool.pytest.ini_options.spark_options]~spark.driver.memory = "100m"    | heap-too-small         | 2
          """)
  void fixesHeapInPyprojectToml(String text, String kind, int line) throws IOException {
    project.writeFile("pyproject.toml", text.replace('~', '\n'));
    assertFixResolvesFinding(kind, "pyproject.toml:" + line);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[project]\ndependencies = ['pyspark[sql]==4.0.1']",
        "[tool.poetry.dependencies]\npyspark = '^4.0.1'"
      })
  void readsPinnedPySparkVersionFromToml(String text) {
    project.writeFile("pyproject.toml", text);
    project.environment.put("SPARK_DRIVER_MEMORY", "1g");
    project.javaVersion = 11;

    assertThat(project.runDoctor())
        .singleElement()
        .asString()
        .contains("version-mismatch", "pyproject.toml:2", "Spark 4.0");
  }

  @Test
  void fixesSbtScalaVersion() throws IOException {
    project.writeFile(".sbtopts", "-J-Xmx2G");
    project.writeFile(
        "project/Versions.scala",
        "object Versions { val spark = sys.props.getOrElse(\"v\", \"4.1.0\") }");
    project.writeFile(
        "build.sbt",
        "scalaVersion := \"2.12.18\"\n"
            + "libraryDependencies += \"org.apache.spark\" %% \"spark-sql\" % Versions.spark");
    assertFixResolvesFinding("version-mismatch", "build.sbt:1");
  }

  @Test
  void replacesUnsupportedJavaWithInstalledVersion() throws IOException {
    project.writeFile("requirements.txt", "pyspark[sql]==3.5.1");
    project.writeFile(".sdkman/candidates/java/17.0.9/release", "JAVA_VERSION=\"17.0.9\"");
    project.environment.put("HOME", project.directory.toString());
    project.environment.put("SPARK_DRIVER_MEMORY", "1g");
    project.javaVersion = 25;
    assertFixResolvesFinding("version-mismatch", "requirements.txt:1");
  }

  @Test
  void checksPythonAndSparkHomeAgainstInstalledPySpark() throws IOException {
    project.writeFile("pytest.ini", "").writeFile(".venv/bin/python3", "");
    project.writeFile(".venv/lib/python3.11/site-packages/pyspark-4.1.2.dist-info/METADATA", "");
    project.environment.put("SPARK_DRIVER_MEMORY", "1g");

    project.writeFile("other/python3.9", "");
    Files.createSymbolicLink(project.directory.resolve("other/python"), Path.of("python3.9"));
    project.environment.put("PYSPARK_PYTHON", "other/python");
    assertThat(assertFixResolvesFinding("version-mismatch", "null").message())
        .contains("3.9", "3.11");

    project.writeFile("other/jars/spark-core_2.12-3.5.1.jar", "");
    project.environment.put("SPARK_HOME", project.directory.resolve("other").toString());
    assertThat(assertFixResolvesFinding("version-mismatch", "null").message())
        .contains("3.5.1", "4.1.2");

    Files.move(
        project.directory.resolve(".venv/lib/python3.11"),
        project.directory.resolve(".venv/lib/python3.9"));
    assertThat(project.runDoctor()).singleElement().asString().contains("needs Python 3.10");
  }

  @Test
  void addsCleanupFixtureForSharedSession() throws IOException {
    String fixture =
        """
        import pytest
        from pyspark.sql import SparkSession

        @pytest.fixture(scope="session")
        def spark():
            return SparkSession.builder.config("spark.driver.memory", "2g").getOrCreate()
        """;
    project.writeFile("conftest.py", fixture);
    project.writeFile("test_a.py", "def test_a(spark):\n    spark.range(3).cache().count()\n");
    assertFixResolvesFinding("no-cleanup", "conftest.py:6");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ATest.java | import org.apache.spark.sql.SparkSession;~class ATest {~static SparkSession spark = SparkSession.builder().getOrCreate();~@Test void a() { spark.range(3).cache().count(); }~}
          ASuite.scala | import org.apache.spark.sql.SparkSession~class ASuite extends AnyFunSuite {~lazy val spark = SparkSession.builder().getOrCreate()~test("a") { spark.range(3).cache().count() }~}
          """)
  void addsCleanupHookToTestClass(String name, String code) throws IOException {
    String file = "src/test/" + name;
    project.writeFile("pom.xml", formatPom(HEAP_PROPERTY)).writeFile(file, code.replace('~', '\n'));
    List<Finding> findings = project.runDoctor();
    assertThat(findings).extracting(Finding::kind).containsExactly("no-cleanup");

    String hook = findings.get(0).fix().split("\n", 2)[1];
    project.writeFile(file, code.replace("~}", "~" + hook + "~}").replace('~', '\n'));

    assertThat(project.runDoctor()).isEmpty();
  }

  @Test
  void notesSkippedChecks() {
    project.writeFile("pom.xml", formatPom(formatSurefirePlugin("<argLine>-Xmx${heap}</argLine>")));

    assertThat(
            Doctor.checkProject(new ProjectFileReader(project.directory), project.createHost())
                .notes())
        .hasSize(2)
        .allMatch(note -> note.contains("not checked"));
  }

  @Test
  void rejectsMissingMalformedAndOversizedBuildFiles() {
    assertThatThrownBy(project::runDoctor).hasMessageContaining("Found no Maven");
    project.writeFile("pom.xml", "<project>\n<a>\n</project>");
    assertThatThrownBy(project::runDoctor)
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("pom.xml:3 is not valid XML");
    project.writeFile("pom.xml", " ".repeat(5 << 20));
    assertThatThrownBy(project::runDoctor)
        .hasMessage("pom.xml exceeds the file size limit of 4 MB.");
  }
}
