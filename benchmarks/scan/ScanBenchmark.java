import dev.stoker.scan.SourceScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Scans generated projects at two sizes, in a JVM that has already scanned once. */
public final class ScanBenchmark {
  private static final int FUNCTIONS_PER_FILE = 25;

  /** In a file that caches, every fifth function does, and every other one of those leaks. */
  private static final int CACHING_FUNCTION_INTERVAL = 5;

  /** {@code function} takes a number, the call that may cache, and the one that may release. */
  private record Template(String suffix, String header, String function, String footer) {}

  private static final List<Template> TEMPLATES =
      List.of(
          new Template(
              ".py",
              "from pyspark.sql import functions as F\n",
              """

              def step%d(orders, limit):
                  # Totals by customer.
                  rows = orders.filter(F.col("amount") > limit).%s()
                  if rows.count() == 0:
                      log.warning("no orders above %%s", limit)
                  totals = rows.groupBy("customer").agg(F.sum("amount"))
                  result = totals.collect()
                  rows.%s()
                  return result
              """,
              ""),
          new Template(
              ".java",
              "import org.apache.spark.sql.*;\nclass Steps {\n",
              """
                /** Totals by customer. */
                List<Row> step%d(Dataset<Row> orders, int limit) {
                  Dataset<Row> rows = orders.filter(col("amount").gt(limit)).%s();
                  if (rows.count() == 0) {
                    log.warn("no orders above {}", limit);
                  }
                  List<Row> result = rows.groupBy("customer").agg(sum("amount")).collectAsList();
                  rows.%s();
                  return result;
                }
              """,
              "}\n"),
          new Template(
              ".scala",
              "import org.apache.spark.sql._\nobject Steps {\n",
              """
                /** Totals by customer. */
                def step%d(orders: DataFrame, limit: Int): Array[Row] = {
                  val rows = orders.filter(col("amount") > limit).%s()
                  if (rows.count() == 0) {
                    log.warn(s"no orders above $limit")
                  }
                  val result = rows.groupBy("customer").agg(sum("amount")).collect()
                  rows.%s()
                  result
                }
              """,
              "}\n"));

  /** For each suffix, the file whose {@code load} returns a cached DataFrame. */
  private static final Map<String, String> CALLEE_SOURCES =
      Map.of(
          ".py",
          "import pyspark\ndef load(rows):\n    return rows.limit(9).cache()\n",
          ".java",
          "class Store_java { static Dataset<Row> load(Dataset<Row> rows) {"
              + " return rows.limit(9).cache(); } }\n",
          ".scala",
          "object Store_scala { def load(spark: DataFrame) = spark.limit(9).cache() }\n");

  public static void main(String[] args) throws IOException {
    double scale = args.length == 0 ? 1 : Double.parseDouble(args[0]);
    int fileCount = Math.max(3, (int) (120 * scale));
    int functionCount = Math.max(10, (int) (400 * scale));
    measureScan(3 * fileCount, FUNCTIONS_PER_FILE, 1, false);
    System.out.printf("%-26s %9s %10s %14s%n", "Project", "Lines", "Lines/s", "Time at 10x");
    printScaling("One file in five caches", 2 * fileCount, FUNCTIONS_PER_FILE, 5, true, false);
    printScaling("The same, across files", 2 * fileCount, FUNCTIONS_PER_FILE, 5, true, true);
    printScaling("Every file caches", fileCount, FUNCTIONS_PER_FILE, 1, true, false);
    printScaling("Three long files", 3, functionCount, 1, false, false);
  }

  private static void printScaling(
      String name,
      int fileCount,
      int functionCount,
      int cachingFileInterval,
      boolean scaleFileCount,
      boolean crossFile)
      throws IOException {
    Measurement small = measureScan(fileCount, functionCount, cachingFileInterval, crossFile);
    Measurement large =
        scaleFileCount
            ? measureScan(10 * fileCount, functionCount, cachingFileInterval, crossFile)
            : measureScan(fileCount, 10 * functionCount, cachingFileInterval, crossFile);
    System.out.printf(
        "%-26s %,9d %,10.0f %13.1fx%n",
        name, large.lines, large.lines / large.seconds, large.seconds / small.seconds);
  }

  private record Measurement(long lines, double seconds) {}

  private static Measurement measureScan(
      int fileCount, int functionCount, int cachingFileInterval, boolean crossFile)
      throws IOException {
    Path directory = Files.createTempDirectory("stoker-scan-benchmark");
    try {
      long lines = 0;
      int expectedLeakCount = 0;
      for (int fileIndex = 0; fileIndex < fileCount; fileIndex++) {
        Template template = TEMPLATES.get(fileIndex % TEMPLATES.size());
        StringBuilder text = new StringBuilder(template.header);
        for (int i = 0; i < functionCount; i++) {
          boolean caches =
              fileIndex % cachingFileInterval == 0 && i % CACHING_FUNCTION_INTERVAL == 0;
          boolean releases = caches && i % 2 == 0;
          expectedLeakCount += caches && !releases ? 1 : 0;
          text.append(
              template.function.formatted(
                  i, caches ? "cache" : "distinct", releases ? "unpersist" : "show"));
        }
        String source = text.append(template.footer).toString();
        if (crossFile && fileIndex % cachingFileInterval == 0) {
          String store = "Store" + template.suffix.replace('.', '_');
          Files.writeString(
              directory.resolve(store + template.suffix), CALLEE_SOURCES.get(template.suffix));
          source =
              (template.suffix.equals(".py") ? "import " + store + "\n" : "")
                  + source.replaceAll("orders\\.filter.*\\.cache\\(\\)", store + ".load(orders)");
        }
        Files.writeString(directory.resolve("Steps" + fileIndex + template.suffix), source);
        lines += source.lines().count();
      }
      long start = System.nanoTime();
      SourceScanner.ScanResult result = SourceScanner.scanPaths(List.of(directory), directory);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (result.findings().size() != expectedLeakCount || !result.inputErrors().isEmpty()) {
        throw new IllegalStateException(
            result.findings().size()
                + " findings for "
                + expectedLeakCount
                + " expected leaks; "
                + result.inputErrors());
      }
      return new Measurement(lines, seconds);
    } finally {
      try (Stream<Path> generatedPaths = Files.walk(directory)) {
        generatedPaths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }
}
