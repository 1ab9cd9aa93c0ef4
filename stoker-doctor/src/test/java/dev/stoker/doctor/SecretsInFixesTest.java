package dev.stoker.doctor;

import static dev.stoker.doctor.SampleProject.formatPom;
import static dev.stoker.doctor.SampleProject.formatSurefirePlugin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Redaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A fix for a line with a secret shows neither the secret nor the mask, and preserves the secret.
 */
class SecretsInFixesTest {
  private static final String SECRET = "password=hunter2";

  private SampleProject project;

  @BeforeEach
  void createProject(@TempDir Path directory) {
    project = new SampleProject(directory);
  }

  /** Applies the only finding's fix, asserts that no finding remains, and returns the fix. */
  private String applyOnlyFix() throws IOException {
    List<Finding> findings = project.runDoctor();
    assertThat(findings).hasSize(1);
    String fix = findings.get(0).fix();
    assertThat(fix).doesNotContain("hunter2", "redacted").isEqualTo(Redaction.clean(fix));

    project.applyFix(fix);

    assertThat(project.runDoctor()).as("after: %s", fix).isEmpty();
    return fix;
  }

  @Test
  void namesOnlyTheFlagToAddToArgLine() throws IOException {
    project.writeFile(
        "pom.xml", formatPom(formatSurefirePlugin("<argLine>-Ddb." + SECRET + "</argLine>")));

    assertThat(applyOnlyFix())
        .isEqualTo("In pom.xml:7, column 10, insert after <argLine>, followed by a space:\n-Xmx4g");
    assertThat(project.directory.resolve("pom.xml"))
        .content()
        .contains("<argLine>-Xmx4g -Ddb." + SECRET + "</argLine>");
  }

  @Test
  void namesOnlyTheFlagToReplaceInArgLine() throws IOException {
    project.writeFile(
        "pom.xml",
        formatPom(formatSurefirePlugin("<argLine>-Xmx256m -Ddb." + SECRET + "</argLine>")));

    assertThat(applyOnlyFix()).isEqualTo("In pom.xml:7, column 10, replace -Xmx256m with:\n-Xmx4g");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pom.xml          | <project><properties><url>db?SECRET</url></properties></project>
          pom.xml          | <project><properties><argLine/><url>db?SECRET</url></properties></project>
          pom.xml          | <project><url>db?SECRET</url></project>
          pom.xml          | <project><properties><argLine>-DSECRET -XX:MaxRAMPercentage=99</argLine></properties></project>
          pom.xml          | <project><properties><forkCount>16</forkCount><argLine>-DSECRET -Xmx4g</argLine></properties></project>
          build.gradle     | test { jvmArgs '-DSECRET', '-Xmx16g' }
          build.gradle     | test { maxHeapSize = '100m' } // SECRET
          build.gradle.kts | tasks.test { maxParallelForks = 8; jvmArgs("-Xmx4g", "-DSECRET") }
          build.sbt        | fork := true~javaOptions ++= Seq("-DSECRET", "-Xmx16G")
          conftest.py      | def f():~    return SparkSession.builder.config("url", "db?SECRET").getOrCreate()
          conftest.py      | b.config('url', 'db?SECRET').config('spark.driver.memory', '15g')
          pytest.ini       | [pytest]~addopts = -n 16 --db-SECRET~env = SPARK_DRIVER_MEMORY=2g
          pyproject.toml   | [tool.pytest]~addopts = ["--db-SECRET", "-n16"]~env = ["SPARK_DRIVER_MEMORY=2g"]
          """)
  void preservesSecretInBuildFile(String file, String text) throws IOException {
    project.writeFile(file, text.replace("SECRET", SECRET).replace('~', '\n'));

    applyOnlyFix();

    assertThat(Files.readString(project.directory.resolve(file))).containsOnlyOnce(SECRET);
  }

  @Test
  void preservesSecretNextToMismatchedVersion() throws IOException {
    project.writeFile(".sbtopts", "-J-Xmx2G");
    project.writeFile(
        "build.sbt",
        "scalaVersion := \"2.12.18\" // "
            + SECRET
            + "\nlibraryDependencies += \"org.apache.spark\" %% \"spark-sql\" % \"4.1.0\"");

    assertThat(applyOnlyFix())
        .isEqualTo("In build.sbt:1, column 18, replace 2.12.18 with:\n2.13.18");
  }

  @ParameterizedTest
  @CsvSource({
    "build.sbt,  SBT_OPTS,            -DSECRET -Xmx16g",
    "build.sbt,  JAVA_OPTS,           -DSECRET~-Xmx16g",
    "pytest.ini, PYSPARK_SUBMIT_ARGS, --driver-memory 16g --conf SECRET pyspark-shell"
  })
  void preservesSecretInEnvironmentVariable(String file, String variable, String value)
      throws IOException {
    project.writeFile(file, "");
    project.environment.put(variable, value.replace("SECRET", SECRET).replace('~', '\n'));

    assertThat(applyOnlyFix()).startsWith("In " + variable + ", replace -");
    assertThat(project.environment.get(variable)).containsOnlyOnce(SECRET);
  }

  @Test
  void exportsEveryLineOfVariableWithoutSecret() throws IOException {
    project.writeFile("build.sbt", "");
    project.environment.put("SBT_OPTS", "-Da=b\n-Xmx100m");

    assertThat(applyOnlyFix()).isEqualTo("Run in your shell:\nexport SBT_OPTS='-Da=b\n-Xmx4g'");
  }
}
