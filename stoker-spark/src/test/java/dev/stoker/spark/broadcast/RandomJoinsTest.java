package dev.stoker.spark.broadcast;

import static dev.stoker.spark.broadcast.BroadcastTestSupport.assertDemotedToSameRows;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded joins give the same rows demoted as on stock Spark. The seed picks the join type and AQE.
 */
@Tag("spark")
@Tag("randomized")
class RandomJoinsTest {
  private static final List<String> JOINS =
      List.of(
          "select /*+ broadcast(r) */ * from l join r on %s",
          "select /*+ broadcast(l) */ * from l join r on %s",
          "select /*+ broadcast(r) */ * from l left join r on %s",
          "select /*+ broadcast(l) */ * from l right join r on %s",
          "select * from l left semi join r on %s",
          "select * from l left anti join r on %s",
          "select * from l where lv = 1 or exists (select 1 from r where %s)",
          "select * from l where lk not in (select rk from r where rv < 3)",
          "select /*+ broadcast(r) */ * from l cross join r where lk < rk",
          // A full join is never broadcast by key, but its input is.
          "select * from (select /*+ broadcast(r) */ l.* from l join r on %s) full join r on lv = rv");
  private static final List<String> CONDITIONS =
      List.of(
          "lk = rk",
          "lk <=> rk",
          "ls = rs",
          "lk = rk and lv = rv",
          "lk = rk and ls = rs",
          "lk = rk and lv <= rv",
          "ld = rd");
  private static final List<String> OUTER_QUERIES =
      List.of(
          "%s",
          "select lk, count(*), sum(lv) from (%s) group by lk",
          "select lk, rank() over (partition by lk order by lv) from (%s)",
          "select /*+ merge(x) */ lk, lv, x.rs from (%s) join r x on lk = x.rk",
          "select lk, lv from (%s) order by lk, lv limit 5");

  @TempDir static Path directory;
  private static SparkSession rootSession;

  @BeforeAll
  static void startSpark() {
    rootSession = BroadcastTestSupport.startSpark(directory);
  }

  @AfterAll
  static void stopSpark() {
    rootSession.stop();
  }

  static IntStream firstSeeds() {
    return IntStream.range(0, JOINS.size());
  }

  static IntStream moreSeeds() {
    return IntStream.range(JOINS.size(), 8 * JOINS.size());
  }

  @ParameterizedTest
  @MethodSource("firstSeeds")
  void eachJoinTypeMatchesStock(int seed) {
    assertRandomJoinMatchesStock(seed);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("moreSeeds")
  void eachJoinTypeMatchesStockWithAndWithoutAqe(int seed) {
    assertRandomJoinMatchesStock(seed);
  }

  private static void assertRandomJoinMatchesStock(int seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    SparkSession spark =
        BroadcastTestSupport.createSession(rootSession, (seed + seed / JOINS.size()) % 2 == 0);
    spark.conf().set("spark.sql.codegen.wholeStage", random.nextInt(4) > 0);
    defineTable(spark, "l", random);
    defineTable(spark, "r", random);
    String join = JOINS.get(seed % JOINS.size()).replace("%s", pickRandom(CONDITIONS, random));
    assertDemotedToSameRows(spark, pickRandom(OUTER_QUERIES, random).formatted(join));
  }

  /** Few distinct keys, some null. Half of the tables have a partitioning and an ordering. */
  private static void defineTable(SparkSession spark, String name, Random random) {
    String query =
        """
        select nullif(pmod(hash(id, %2$d), 8), %3$d) %1$sk, pmod(hash(%2$d, id), 4) %1$sv,
          nullif(repeat('x', pmod(hash(id + %2$d), 4)), 'xx') %1$ss,
          element_at(array(0d, -0d, double('nan'), 1.5d, null), int(id %% 5) + 1) %1$sd
        from range(0, %4$d, 1, %5$d)
        """
            .formatted(
                name,
                random.nextInt(1000),
                random.nextInt(12),
                20 + random.nextInt(30),
                1 + random.nextInt(3));
    String clusterClause = random.nextBoolean() ? " cluster by " + name + "k" : "";
    spark.sql(query + clusterClause).createOrReplaceTempView(name);
  }

  private static String pickRandom(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
