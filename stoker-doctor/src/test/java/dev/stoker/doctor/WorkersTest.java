package dev.stoker.doctor;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.doctor.SampleProject.formatPom;
import static dev.stoker.doctor.SampleProject.formatSurefirePlugin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.doctor.buildtool.ToolCommandLine;
import dev.stoker.doctor.model.ProjectFileReader;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkersTest {
  private SampleProject project;

  @BeforeEach
  void createProject(@TempDir Path directory) {
    project = new SampleProject(directory);
  }

  private OptionalLong findMaxHeapBytes(String... command) {
    ProjectFileReader files = new ProjectFileReader(project.directory);
    return ToolCommandLine.parse(List.of(command), files)
        .findTestJvmConfigs(files, project.createHost())
        .stream()
        .flatMap(jvm -> jvm.heap().stream())
        .flatMapToLong(heap -> heap.bytes().stream())
        .max();
  }

  /** {@code heap} is a size, {@code unset}, or {@code unknown} for one that the build computes. */
  private void assertTestJvms(String command, int count, String heap) {
    TestJvmSummary workers = project.detectWorkers(command.split(" "));

    assertThat(workers.jvmCount()).isEqualTo(count);
    assertThat(workers.isHeapSet()).isEqualTo(!heap.equals("unset"));
    assertThat(findMaxHeapBytes(command.split(" "))).isEqualTo(Bytes.parse(heap, 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <skip>false</skip>                             | mvn test                  | 1 | unset
          <forkCount>3</forkCount>                       | ./mvnw -DforkCount=5 test | 3 | unset
          <forkCount>0.5C</forkCount>                    | mvn -T 4 test             | 4 | unset
          <argLine/>                                     | mvn -DforkCount=1C        | 8 | unset
          <argLine>-Xmx1g -ea -Xmx2g</argLine>           | mvn                       | 1 | 2g
          <!-- <argLine>-Xmx1g</argLine> -->             | mvn                       | 1 | unset
          <argLine>-ea</argLine>                         | mvn -DargLine=-Xmx3g      | 1 | unset
          <argLine>@{argLine} -ea</argLine>              | mvn -DargLine=-Xmx3g      | 1 | 3g
          <argLine>-Xmx${heap}</argLine>                 | mvn -D heap=5g            | 1 | 5g
          <argLine>-Xmx${heap}</argLine>                 | mvn -fae                  | 1 | unknown
          <argLine><![CDATA[-Xmx2g <b>]]></argLine>      | mvn                       | 1 | 2g
          <argLine>-XX:MaxRAMPercentage=50.0</argLine>   | mvn                       | 1 | 4g
          <forkCount>0</forkCount><argLine>-Xmx2g</argLine> | mvn                    | 1 | unset
          """)
  void readsSurefireConfiguration(String configuration, String command, int count, String heap) {
    project.writeFile("pom.xml", formatPom(formatSurefirePlugin(configuration)));
    assertTestJvms(command, count, heap);
  }

  @Test
  void mavenModulesInheritFromParentsAndProfiles() {
    String child = "<project><parent><artifactId>top</artifactId></parent></project>";
    project.writeFile("a/pom.xml", child).writeFile("b/pom.xml", child);
    project.writeFile(
        "pom.xml",
        formatPom(
            """
            <modules><module>a</module><module>b</module></modules>
            <properties><forkCount>2</forkCount><loop>${loop}${loop}</loop></properties>
            <profiles>
              <profile><id>old</id><activation><jdk>(,11]</jdk></activation>
                <properties><forkCount>7</forkCount></properties></profile>
              <profile><id>new</id><activation><jdk>[17,)</jdk></activation>
                <properties><argLine>${loop} -Xmx1g</argLine></properties></profile>
              <profile><id>ci</id><properties><argLine>-Xmx3g</argLine></properties></profile>
            </profiles>
            """));

    assertTestJvms("mvn test", 2, "1g");
    assertTestJvms("mvn -T1C -Pci test", 4, "3g");
    assertTestJvms("mvn -P !new test", 2, "unset");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          test { useJUnitPlatform() }                          | gradle test            | 1 | unset
          test { maxHeapSize = '2g'; maxParallelForks = 3 }    | ./gradlew test         | 3 | 2g
          test { maxParallelForks = 30 }                       | gradle --max-workers=5 | 5 | unset
          test { maxParallelForks = Runtime.runtime.availableProcessors().intdiv(2) ?: 1 } | gradle | 4 | unset
          tasks.withType<Test> { jvmArgs("-ea", "-Xmx3g") }    | gradle                 | 1 | 3g
          def heap = "1g"; test.maxHeapSize heap               | gradle                 | 1 | 1g
          test { maxHeapSize = System.getenv("HEAP") }         | gradle                 | 1 | unknown
          test { } ; run { maxHeapSize = "2g" }                | gradle                 | 1 | unset
          test { /* maxHeapSize = "2g" */ }                    | gradle                 | 1 | unset
          """)
  void readsGradleScript(String script, String command, int count, String heap) {
    project
        .writeFile("build.gradle", script)
        .writeFile("gradle.properties", "org.gradle.jvmargs=-Xmx6g");
    assertTestJvms(command, count, heap);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Test / javaOptions += "-Xmx2g"                                 | sbt test      | 1 | unset
          Test / fork := true; Test / javaOptions += "-Xmx2g"            | sbt test      | 1 | 2g
          fork in Test := true; javaOptions ++= Seq("-ea", "-Xmx3g")     | sbt test      | 1 | 3g
          run / fork := true; javaOptions += "-Xmx2g"                    | sbt test      | 1 | unset
          fork := true; run / javaOptions += "-Xmx2g"                    | sbt -J-Xmx4g  | 1 | unset
          name := "a"                                                    | sbt -mem 2048 | 1 | 2g
          name := "a"                                                    | sbt -J-Xmx4g  | 1 | 4g
          fork := true; x := Seq(Tags.limit(Tags.ForkedTestGroup, 3))    | sbt test      | 3 | unset
          """)
  void readsSbtBuildFile(String definition, String command, int count, String heap) {
    project.writeFile("build.sbt", definition.replace("; ", "\n"));
    assertTestJvms(command, count, heap);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pytest.ini     | [pytest]                                       | nice -n 5 pytest          | 1
          pytest.ini     | [pytest]~addopts = -q~  -n 3                   | python -m pytest          | 3
          pytest.ini     | [pytest]~addopts = -n 3                        | pytest -n0                | 1
          pytest.ini     | [pytest]~# addopts = -n 3                      | pytest --no-header        | 1
          setup.cfg      | [tool:pytest]~addopts = --numprocesses=auto    | uv run pytest             | 8
          tox.ini        | [pytest]~[other]~addopts = -n 3                | pytest                    | 1
          pyproject.toml | [tool.pytest.ini_options]~addopts = "-ra -n4"  | pytest --maxprocesses 2   | 2
          pyproject.toml | [tool.pytest]~addopts = [~ "-n",~ "6",~]       | .venv/bin/pytest          | 6
          pyproject.toml | [tool]~pytest.ini_options.addopts = "-n 5"     | pytest                    | 5
          pyproject.toml | [tool.pytest]~x = [~[1],~]~addopts = "-n 5"    | pytest                    | 5
          pyproject.toml | [tool.pytest]~addopts = [~ # "-n", "6",~]      | pytest                    | 1
          pyproject.toml | [tool.pytest]~not toml~addopts = "-n 2"        | pytest                    | 2
          pyproject.toml | tool = "pytest"                                | pytest                    | 1
          """)
  void readsXdistWorkerCount(String file, String text, String command, int count) {
    project.writeFile(file, "\uFEFF" + text.replace("~", "\r\n"));
    assertTestJvms(command, count, "unset");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SparkSession.builder.config("spark.driver.memory", "2g")            | 2g
          HEAP = '3g'; conf = {'spark.driver.memory': HEAP}                   | 3g
          os.environ["PYSPARK_SUBMIT_ARGS"] = "--driver-memory 4g pyspark-shell" | 4g
          spark.conf.set("spark.driver.memory", "2g")                         | unset
          b.config("spark.driver.memoryOverhead", "2g")                       | unset
          b  # .config("spark.driver.memory", "2g")                           | unset
          """)
  void readsPytestDriverMemory(String code, String heap) {
    project.writeFile("tests/conftest.py", code);
    assertTestJvms("pytest", 1, heap);
  }

  @Test
  void hiddenPytestTomlOverridesIniFile() {
    project
        .writeFile(".pytest.toml", "[pytest]\naddopts = [\"-n\", \"3\"]\n")
        .writeFile("pytest.ini", "[pytest]\naddopts = -n 5\n");
    assertTestJvms("pytest", 3, "unset");
  }

  @Test
  void fixtureSessionOverridesTestSession() {
    String builder = "SparkSession.builder.config(\n'spark.driver.memory', '%s')";
    project
        .writeFile("conftest.py", builder.formatted("2g"))
        .writeFile("test_big.py", builder.formatted("9g"));
    assertTestJvms("pytest", 1, "2g");
  }

  @Test
  void detectsToolInShellCommandOrFromBuildFiles() {
    assertThat(project.detectWorkers("make", "test").tool()).isEqualTo(BuildTool.UNKNOWN);
    assertThat(project.detectWorkers("sh", "-c", "cd . && pytest -n 2").jvmCount()).isEqualTo(2);
    project.writeFile("pom.xml", formatPom(""));
    project.environment.put("JAVA_TOOL_OPTIONS", "-Xmx1g");
    assertThat(findMaxHeapBytes("make", "test")).hasValue(GB);
  }

  @Test
  void malformedBuildFileYieldsDefaults() {
    project.writeFile("pom.xml", "<project><oops></project>");
    assertTestJvms("mvn test", 1, "unset");
  }
}
