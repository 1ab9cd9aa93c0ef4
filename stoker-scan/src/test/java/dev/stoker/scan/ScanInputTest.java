package dev.stoker.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Location;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.syntax.SourceText;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanInputTest {
  @TempDir Path directory;

  @Test
  void skipsGitIgnoredFilesUnlessPassedExplicitly() {
    SampleProject project =
        new SampleProject(directory)
            .withFile(".git/info/exclude", "excluded.py\n")
            .withFile(".gitignore", "build/\r\ngen_*.py\r\n")
            .withFile("src/.gitignore", "!gen_included.py\n")
            .withFile("src/env/pyvenv.cfg", "");
    Stream.of("a.py", "excluded.py", "build/b.py", "gen_c.py", "gen_included.py", "env/d.py")
        .forEach(name -> project.withFile("src/" + name, SampleProject.LEAKING_SOURCE));
    assertThat(project.scanKindsAndLocations("."))
        .containsExactly("cache-leak src/a.py:2", "cache-leak src/gen_included.py:2")
        .isEqualTo(project.scanKindsAndLocations("src", "src/a.py"));
    assertThat(project.scanKindsAndLocations("src/gen_c.py")).hasSize(1);
  }

  @Test
  void reportsEachInvalidFileAndScansTheOthers() {
    SourceScanner.ScanResult result =
        new SampleProject(directory)
            .withFile("empty.py", "")
            .withFile("binary.py", new byte[] {1, 0, 2})
            .withFile(
                "Truncated.java",
                "class Truncated {\n  void a() { spark.range(9).cache(); }\n  void b() { spark.ra")
            .withFile("notes.txt", "text")
            .withFile("big.py", new byte[(SourceText.MAX_MEGABYTES << 20) + 1])
            .withFile("deep.py", "spark.cache(" + "(".repeat(5000) + "1" + ")".repeat(5000) + ")\n")
            .withFile("valid.py", SampleProject.LEAKING_SOURCE)
            .scan(
                "empty.py",
                "binary.py",
                "Truncated.java",
                "notes.txt",
                "missing.py",
                "big.py",
                "deep.py",
                "valid.py");
    assertThat(result.inputErrors())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("notes.txt is not a .java, .scala or .py file."),
            line -> assertThat(line).isEqualTo("missing.py does not exist."),
            line -> assertThat(line).isEqualTo("empty.py is empty."),
            line -> assertThat(line).startsWith("binary.py is binary"),
            line -> assertThat(line).startsWith("Truncated.java is truncated"),
            line -> assertThat(line).isEqualTo("big.py is larger than the limit of 8 MB."),
            line ->
                assertThat(line)
                    .startsWith("deep.py has syntax nested deeper than the limit of 2000"));
    assertThat(result.findings())
        .extracting(Finding::location)
        .contains(new Location("valid.py", 2));
  }

  @Test
  void acceptsEmptyFileInDirectory() {
    assertThat(new SampleProject(directory).withFile("pkg/__init__.py", "").scan(".").inputErrors())
        .isEmpty();
  }

  @Test
  void reportsFunctionWithSyntaxErrorAndScansTheOthers() {
    String text =
        "class A {\n void a() { spark.range(9).cache(); int = ; }\n void b() { spark.range(9).cache(); }\n}\n";
    SampleProject project = new SampleProject(directory).withFile("A.java", text);
    assertThat(project.scan(".").inputErrors())
        .singleElement()
        .asString()
        .contains("line 2; a was not");
    assertThat(project.scanKindsAndLocations(".")).containsExactly("cache-leak A.java:3");
  }

  /** Valid Scala. The grammar reports an error at the comma and then mismatches the braces. */
  private static final String MISPARSED_SCALA =
      """
      object A {
        def misparsed(): Unit = {
          for (a <- as) {
            for (b <- bs) {
              val sent = gx.send(
                ctx =>
                  if (ctx.a) {
                    ctx.left("}")
                  } else if (ctx.b) {
                    ctx.right()
                  },
                _ + _)
              gx = gx.join(sent) { case (id, v) => v }
            }
          }
          gx.show()
        }
        def drop(rows: DataFrame): Unit = rows.unpersist()
        def leaks(): Unit = spark.range(9).cache()
        def releases(): Unit = drop(spark.range(9).cache())
      }
      """;

  @Test
  void skipsOnlyTheMisparsedScalaBlock() {
    SampleProject project = new SampleProject(directory).withFile("A.scala", MISPARSED_SCALA);
    assertThat(project.scan(".").inputErrors()).isEmpty();
    assertThat(project.scanKindsAndLocations("."))
        .containsExactly("cache-leak A.scala:19", "cache-unused A.scala:20");
  }

  @Test
  void reportsMisparsedScalaThatCachesOrIsTruncated() {
    SampleProject project =
        new SampleProject(directory)
            .withFile("Caches.scala", MISPARSED_SCALA.replace("gx.show()", "gx.cache()"))
            .withFile(
                "Truncated.scala",
                MISPARSED_SCALA.substring(0, MISPARSED_SCALA.lastIndexOf("ache())")));
    assertThat(project.scan(".").inputErrors())
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("Caches.scala").endsWith("misparsed was not scanned."),
            line -> assertThat(line).startsWith("Truncated.scala is truncated"));
  }

  @Test
  void analyzesCallChainNearTheDepthLimit() {
    String text = "def job(spark):\n    spark.range(9)" + ".filter('a')".repeat(900) + ".cache()\n";
    assertThat(new SampleProject(directory).withFile("a.py", text).scanKindsAndLocations("."))
        .hasSize(1);
  }

  @Test
  void rejectsFunctionWithTooManyUnreleasedCaches() {
    String text =
        "def job(spark):\n"
            + "    spark.range(9).cache()\n".repeat(LoweredFile.MAX_UNRELEASED_CACHES + 9);
    assertThat(new SampleProject(directory).withFile("a.py", text).scan(".").inputErrors())
        .singleElement()
        .asString()
        .contains("exceeds the limit of 1000 unreleased caches in job");
  }

  @Test
  void rejectsScalaLineOverTheLengthLimit() {
    String text = "object A { def f = Seq(spark.cache()" + ",1".repeat(100_000) + ") }";
    assertThat(new SampleProject(directory).withFile("A.scala", text).scan(".").inputErrors())
        .containsExactly("A.scala has a line longer than the limit of 10000 bytes.");
  }

  @Test
  void tracksCacheThroughManyBranches() {
    String branches =
        IntStream.range(0, 40)
            .mapToObj(i -> "  if condition():\n    a" + i + " = df\n")
            .collect(Collectors.joining());
    String text = "def job(spark):\n  df = spark.range(9).cache()\n" + branches;
    assertThat(new SampleProject(directory).withFile("a.py", text).scanKindsAndLocations("."))
        .containsExactly("cache-leak a.py:2");
  }

  @Test
  void evidenceHasNoCredentialsOrControlCodes() {
    String text =
        "def job(spark):\n    spark.read.jdbc('db://me:hunter2@db/x\u001b[31m').cache()\n";
    assertThat(new SampleProject(directory).withFile("a.py", text).scan(".").findings())
        .singleElement()
        .asString()
        .doesNotContain("hunter2", "\u001b");
  }
}
