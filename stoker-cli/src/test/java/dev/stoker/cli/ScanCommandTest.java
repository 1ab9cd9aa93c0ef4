package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanCommandTest {
  @TempDir Path directory;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void exitStatusDistinguishesNoFilesNoFindingsAndFindings() throws IOException {
    assertThat(runScan()).isEqualTo(2);
    assertThat(err.toString()).contains("Found no .java, .scala or .py file");

    Files.writeString(
        directory.resolve("clean.py"), "def job(spark):\n    spark.range(9).show()\n");
    assertThat(runScan()).isEqualTo(0);

    Files.writeString(
        directory.resolve("leak.py"), "def job(spark):\n    spark.range(9).cache()\n");
    assertThat(runScan()).isEqualTo(1);
    assertThat(out.toString()).contains("cache-leak", "leak.py");
  }

  @Test
  void reportsTheFindingAndTheUnknownKindOfItsSuppressionComment() throws IOException {
    Files.writeString(
        directory.resolve("leak.py"),
        "def job(spark):\n    spark.range(9).cache()  # stoker: ignore cache-leek\n");
    assertThat(runScan()).isEqualTo(1);
    assertThat(out.toString())
        .contains("is cached", "leak.py:2: the stoker: ignore comment has the unknown kind")
        .contains("cache-leek");
  }

  private int runScan() {
    return Main.createCommandLineParser()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute("scan", "--format", "json", directory.toString());
  }
}
