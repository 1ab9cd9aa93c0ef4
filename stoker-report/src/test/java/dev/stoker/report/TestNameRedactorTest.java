package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TestNameRedactorTest {
  private SourceFileReader sources;

  @BeforeEach
  void writeSources(@TempDir Path root) throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("service/tests")).resolve("test_db.py"),
        """
        def test_login(
            user, db_password: str
        ) -> None: ...
        def test_option(key, value): ...
        """);
    Files.writeString(
        Files.createDirectories(root.resolve("src/test/java/shop")).resolve("DbTest.java"),
        "class DbTest { DbTest(String user, String password) {} }");
    sources = new SourceFileReader(List.of(root));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "service/tests/test_db.py::test_login[app-hunter2]",
        "tests/test_db.py::TestDb::test_login[app-a hunter2]",
        "tests/test_db.py::test_option[spark.db.password-hunter2]",
        "missing.py::test_url[jdbc:oracle:thin:app/hunter2@db]",
        "shop.DbTest.connects[app, hunter2]"
      })
  void masksSecretArguments(String name) {
    String redacted = new TestNameRedactor(sources).redact(name);

    assertThat(redacted).startsWith(name.substring(0, name.indexOf('['))).doesNotContain("hunter2");
    assertThat(new TestNameRedactor(sources).redact(redacted)).isEqualTo(redacted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tests/test_db.py::test_option[spark.ui.port-4040]",
        "test_token.py::test_password",
        "shop.DbTest.connects[2]"
      })
  void keepsOtherNames(String name) {
    assertThat(new TestNameRedactor(sources).redact(name)).isEqualTo(name);
  }

  @Test
  void aMaskedNameIsUniqueAndTheSameThroughoutAReport() {
    String first = "tests/test_db.py::test_login[a-hunter1]";
    String second = "tests/test_db.py::test_login[b-hunter2]";
    Finding crash =
        Finding.of("jvm-died", "It died after " + first)
            .test(second)
            .collateral(List.of(first))
            .evidence(List.of(Evidence.of("Heap after " + first + ": 1 GB")))
            .build();
    List<TestResult> tests =
        List.of(
            new TestResult(first, "1", TestOutcome.PASSED, 0, 0, 0, 0),
            new TestResult(second, "1", TestOutcome.FAILED, 0, 0, 0, 0));

    Report report =
        ReportSanitizer.sanitize(
            new Report(1, List.of(crash), List.of(), true, List.of(), tests), sources);

    assertThat(report.toString()).doesNotContain("hunter");
    assertThat(report.findings().get(0).test())
        .isEqualTo(report.tests().get(1).name())
        .isNotEqualTo(report.tests().get(0).name());
  }
}
