package dev.stoker.spark.plan;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs seeded programs with and without the guard. {@code -Dstoker.seeds=N} tries more. */
@Tag("spark")
@Tag("slow")
class RandomProgramsTest extends PlanGuardTestBase {
  private static final int STEP_COUNT = 14;

  @TempDir Path directory;
  private int observedCutCount;

  @Test
  void randomProgramsReturnTheSameRowsAsStock() {
    int seedCount = Integer.getInteger("stoker.seeds", 5);
    for (int seed = 0; seed < seedCount; seed++) {
      RandomProgram stock = new RandomProgram(seed, "stock");
      List<String> expected = runWithoutGuard(stock::run);
      setThresholds(seed % 3 == 2 ? "12" : "0");
      assertThat(new RandomProgram(seed, "guarded").run()).as("seed %d", seed).isEqualTo(expected);
      spark.catalog().clearCache();
    }
    assertThat(observedCutCount).isGreaterThanOrEqualTo(2 * seedCount);
  }

  /** Every DataFrame has the columns k and v, and at most a few dozen rows. */
  private final class RandomProgram {
    private final Random random;
    private final String sourcePath;
    private final List<Dataset<Row>> dataFrames = new ArrayList<>();
    private final List<String> observations = new ArrayList<>();

    RandomProgram(int seed, String name) {
      random = new Random(seed * 7919L);
      sourcePath = directory.resolve(name + seed).toString();
      spark.conf().set("spark.sql.adaptive.enabled", seed % 4 != 3);
    }

    List<String> run() {
      appendSourceRows();
      dataFrames.add(spark.range(0, 8, 1, 2).selectExpr("id % 5 AS k", "id AS v"));
      dataFrames.add(spark.read().schema("k long, v long").parquet(sourcePath));
      for (int step = 0; step < STEP_COUNT; step++) {
        switch (random.nextInt(10)) {
          case 0 -> pickRecent().unpersist();
          case 1 -> pickAny().cache();
          case 2 -> appendSourceRows();
          case 3 -> recordRows(pickAny());
          default -> {
            Dataset<Row> dataFrame = deriveDataFrame(pickRecent(), pickAny());
            dataFrames.add(random.nextInt(4) > 0 ? dataFrame.cache() : dataFrame);
            if (random.nextInt(3) == 0) {
              recordRows(dataFrame);
            }
          }
        }
      }
      appendSourceRows();
      recordRows(dataFrames.get(dataFrames.size() - 1));
      dataFrames.forEach(dataFrame -> observations.add(dataFrame.storageLevel().description()));
      return observations;
    }

    private Dataset<Row> deriveDataFrame(Dataset<Row> a, Dataset<Row> b) {
      // Makes each result unique, so that no two DataFrames share a cache by chance.
      String salt = " + " + dataFrames.size() + " AS v";
      return switch (random.nextInt(8)) {
        case 0 -> a.union(b).distinct().filter("v % 3 > 0").selectExpr("k", "v" + salt);
        case 1 -> sumByKey(a.as("a").join(b.as("b"), "k").selectExpr("k", "a.v - b.v AS v"), salt);
        case 2 ->
            sumByKey(
                a.as("a")
                    .join(a.as("b"), expr("a.k = b.k + 1"), "full")
                    .selectExpr("coalesce(a.k, b.k) AS k", "coalesce(b.v, 1) AS v"),
                salt);
        case 3 -> sumByKey(a.unionByName(b), salt);
        case 4 -> a.selectExpr("k", "rank() OVER (PARTITION BY k % 2 ORDER BY v) + 0L" + salt);
        case 5 ->
            a.join(b.filter(col("v").mod(4).equalTo(0)), "k", "left_anti")
                .selectExpr("k", "v" + salt);
        case 6 -> {
          a.createOrReplaceTempView("a" + dataFrames.size());
          b.createOrReplaceTempView("b" + dataFrames.size());
          yield spark.sql(
              ("SELECT k, v%s FROM a%d a WHERE k = 0"
                      + " OR EXISTS (SELECT 1 FROM b%<d b WHERE b.k = a.k - 1)")
                  .formatted(salt, dataFrames.size()));
        }
        default -> a.filter("k <> 3").selectExpr("(k + 1) % 5 AS k", "v" + salt);
      };
    }

    private Dataset<Row> sumByKey(Dataset<Row> dataFrame, String salt) {
      return dataFrame.groupBy("k").agg(expr("sum(v) % 101" + salt));
    }

    private void appendSourceRows() {
      int from = random.nextInt(50);
      spark
          .range(from, from + 3, 1, 1)
          .selectExpr("id % 5 AS k", "id AS v")
          .write()
          .mode("append")
          .parquet(sourcePath);
      // A DataFrame keeps its file listing unless a cache over it makes Spark refresh it.
      if (dataFrames.size() > 1) {
        dataFrames.get(1).queryExecution().analyzed().refresh();
      }
    }

    private void recordRows(Dataset<Row> dataFrame) {
      Dataset<Row> query = dataFrame.select("k", "v");
      observedCutCount +=
          query.queryExecution().analyzed().toString().contains("StokerCut") ? 1 : 0;
      observations.add(collectSortedRows(query).toString());
    }

    private Dataset<Row> pickRecent() {
      return dataFrames.get(dataFrames.size() - 1 - random.nextInt(4) / 3);
    }

    private Dataset<Row> pickAny() {
      return dataFrames.get(random.nextInt(dataFrames.size()));
    }
  }
}
