package dev.stoker.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxTreeCache;
import dev.stoker.scan.syntax.UnscannableFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ScanPropertyTest {
  /** Equivalent random statements in each language, and their possible cache states on exit. */
  private record GeneratedCode(String python, String javaOrScala, Set<String> exitStates) {}

  @Property(seed = "1", tries = 100)
  void reportsLeakExactlyWhenSomePathSkipsTheRelease(@ForAll long seed) {
    GeneratedCode body = generateStatement(new Random(seed), 3);
    boolean leaks =
        body.exitStates().contains("cached") || body.exitStates().contains("returned cached");
    String jvmBody = "{\ndf.cache();\n" + body.javaOrScala() + "}\n}\n";
    Map.of(
            SourceLanguage.PYTHON,
                "def job(df, spark):\n" + ("df.cache()\n" + body.python()).indent(2),
            SourceLanguage.JAVA,
                "class A { void job(Dataset<Row> df, SparkSession spark) " + jvmBody,
            SourceLanguage.SCALA,
                "class A { def job(df: DataFrame, spark: SparkSession): Unit = " + jvmBody)
        .forEach(
            (language, text) -> {
              SingleFileScan scan = scanText(language, text);
              assertThat(scan.problems).as(text).isEmpty();
              assertThat(scan.candidates).as(text).hasSize(leaks ? 1 : 0);
            });
  }

  private static GeneratedCode generateStatement(Random random, int depth) {
    int choice = random.nextInt(depth == 0 ? 4 : 10);
    if (choice < 4) {
      return List.of(
              new GeneratedCode("report(df)\n", "report(df);\n", Set.of("cached")),
              new GeneratedCode("df.unpersist()\n", "df.unpersist();\n", Set.of()),
              new GeneratedCode("return\n", "return;\n", Set.of("returned cached")),
              new GeneratedCode("raise error\n", "throw error;\n", Set.of()))
          .get(choice);
    }
    GeneratedCode a = generateStatement(random, depth - 1);
    GeneratedCode b = generateStatement(random, depth - 1);
    Set<String> exitStates = new HashSet<>(a.exitStates());
    if (choice < 6) {
      if (exitStates.remove("cached")) {
        exitStates.addAll(b.exitStates());
      }
      return new GeneratedCode(
          a.python() + b.python(), a.javaOrScala() + b.javaOrScala(), exitStates);
    } else if (choice < 9) {
      exitStates.addAll(b.exitStates());
      return new GeneratedCode(
          "if condition():\n" + a.python().indent(2) + "else:\n" + b.python().indent(2),
          "if (condition()) {\n" + a.javaOrScala() + "} else {\n" + b.javaOrScala() + "}\n",
          exitStates);
    }
    if (!b.exitStates().contains("cached")) {
      exitStates.clear();
    }
    if (!a.exitStates().isEmpty() && b.exitStates().contains("returned cached")) {
      exitStates.add("returned cached");
    }
    return new GeneratedCode(
        "try:\n" + a.python().indent(2) + "finally:\n" + b.python().indent(2),
        "try {\n" + a.javaOrScala() + "} finally {\n" + b.javaOrScala() + "}\n",
        exitStates);
  }

  @Property(seed = "2", tries = 100)
  void corruptedSourceIsRejectedOrHasFindingsWithinItsLines(@ForAll long seed) {
    Random random = new Random(seed);
    String name = SampleProject.SAMPLES.get(random.nextInt(SampleProject.SAMPLES.size()));
    StringBuilder text = new StringBuilder(SampleProject.loadSample(name));
    for (int edits = 1 + random.nextInt(5); edits > 0 && text.length() > 40; edits--) {
      int from = random.nextInt(text.length() - 30);
      int to = from + random.nextInt(30);
      switch (random.nextInt(7)) {
        case 0, 1 -> text.delete(from, to);
        case 2, 3 -> text.insert(random.nextInt(text.length()), text.substring(from, to));
        case 4, 5 -> text.setCharAt(from, (char) (1 + random.nextInt(300)));
        default -> text.setLength(to);
      }
    }
    SourceLanguage language = SourceLanguage.fromFileName(Path.of(name)).orElseThrow();
    int lineCount = (int) text.toString().lines().count();
    assertThat(scanText(language, text.toString()).candidates)
        .allSatisfy(
            candidate -> assertThat(candidate.finding().location().line()).isBetween(1, lineCount));
  }

  private static SingleFileScan scanText(SourceLanguage language, String text) {
    SingleFileScan scan = new SingleFileScan(Path.of("a"));
    try (SyntaxTreeCache treeCache = new SyntaxTreeCache()) {
      scan.scanSource(new SourceText("a", language, text), treeCache, null);
    } catch (UnscannableFileException e) {
      scan.problems.add(e.getMessage());
    }
    return scan;
  }
}
