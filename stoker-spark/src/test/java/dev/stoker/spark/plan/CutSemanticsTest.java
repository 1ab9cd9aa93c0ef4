package dev.stoker.spark.plan;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cut is equivalent to the plan that it hides. The guard cuts at every cache in these tests. */
@Tag("spark")
class CutSemanticsTest extends PlanGuardTestBase {
  private static final AtomicInteger UDF_CALL_COUNT = new AtomicInteger();

  @BeforeEach
  void lowerThreshold() {
    cutAtEveryCache();
  }

  @Test
  void droppedColumnsOfEarlierDataFramesResolve() {
    Dataset<Row> first = spark.range(4).withColumn("rank", lit(9).minus(col("id")));
    Dataset<Row> later =
        assertCut(incrementAndCache(first.select("id").cache(), 3).filter("id > 0"));

    assertThat(later.orderBy("rank").first().getLong(0)).isEqualTo(6);
    assertThat(collectSortedRows(later.filter(first.col("rank").equalTo(9))))
        .containsExactly("[3]");
    assertThatThrownBy(() -> later.orderBy("rnak")).hasMessageContaining("UNRESOLVED_COLUMN");
    assertThatThrownBy(() -> later.select("rank")).hasMessageContaining("UNRESOLVED_COLUMN");
  }

  @Test
  void qualifiedColumnsThatWereReplacedResolve() {
    Dataset<Row> last =
        assertCut(incrementAndCache(spark.range(2).as("first").toDF(), 3).filter("id > 0"));

    assertThat(collectSortedRows(last.filter("first.id = 0"))).containsExactly("[3]");
  }

  @Test
  void inputFilesAreListedOnceTheCacheIsGone(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("a.csv"), "1\n");
    Dataset<Row> source = spark.read().schema("id long").csv(directory.toString());
    Dataset<Row> last = assertCut(source.filter("id < 9").cache().filter("id > 0"));
    assertThat(last.select("id").inputFiles()).isEmpty();

    spark.catalog().clearCache();
    assertThat(last.select("id").inputFiles()).hasSize(1);
  }

  @Test
  void aReleasedIterationIsNotTakenForAnEmptyOne() {
    Dataset<Row> first = spark.range(0, 8, 1, 2).toDF().filter("id < 9").cache();
    Dataset<Row> second = first.filter("id <> 3").cache();
    assertThat(assertCut(second.union(first)).count()).isEqualTo(15);
    spark.catalog().clearCache();
    assertThat(spark.range(100).cache().count()).isEqualTo(100);

    assertThat(collectSortedRows(second.union(first).groupBy("id").count())).hasSize(8);
  }

  @Test
  void metadataColumnsResolve(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("a.csv"), "1\n2\n");
    Dataset<Row> file = spark.read().schema("id long").csv(directory.toString());
    Dataset<Row> filtered = assertCut(file.filter("id > 1").cache().filter("id < 9"));
    assertThat(collectSortedRows(filtered.select("_metadata.file_name")))
        .containsExactly("[a.csv]");

    Dataset<Row> right = spark.range(2).withColumn("x", lit(7)).as("b");
    Dataset<Row> joined = assertCut(file.as("a").join(right, "id").cache().filter("x = 7"));
    assertThat(collectSortedRows(joined.select("b.*"))).containsExactly("[1,7]");
  }

  @Test
  void selfJoinsResolveOrAreRejectedAsAmbiguous() {
    Dataset<Row> all = incrementAndCache(spark.range(3).toDF(), 2);
    Dataset<Row> some = assertCut(all.filter("id > 2"));

    assertThat(collectSortedRows(all.as("a").join(some.as("b"), col("a.id").gt(col("b.id")))))
        .containsExactly("[4,3]");
    assertThat(collectSortedRows(all.join(all, all.col("id").equalTo(all.col("id"))))).hasSize(3);
    assertThatThrownBy(() -> all.join(some, all.col("id").gt(some.col("id"))))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("ambiguous");
  }

  @Test
  void cachedRowsAreReadAndUnpersistedRowsRecomputed() {
    UDF1<Long, Long> counted =
        id -> {
          UDF_CALL_COUNT.incrementAndGet();
          return id;
        };
    Dataset<Row> source =
        spark.range(5).select(udf(counted, DataTypes.LongType).apply(col("id")).as("id"));
    Dataset<Row> last =
        LabelPropagation.runCachedLoop(
            source, dataFrame -> dataFrame.selectExpr("id + 1 AS id"), 10);
    UDF_CALL_COUNT.set(0);

    assertThat(collectSortedRows(assertCut(last.filter("id = 14")))).containsExactly("[14]");
    assertThat(last.storageLevel()).isEqualTo(StorageLevel.MEMORY_AND_DISK());
    assertThat(UDF_CALL_COUNT).hasValue(0);

    last.unpersist();

    assertThat(collectSortedRows(last)).containsExactly("[10]", "[11]", "[12]", "[13]", "[14]");
    assertThat(UDF_CALL_COUNT).hasValue(5);
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void refreshingAPathInvalidatesEveryLaterIteration(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("a.csv"), "0\n");
    Dataset<Row> file = spark.read().schema("id long").csv(directory.toString());
    Dataset<Row> last = assertCut(incrementAndCache(file, 10));
    assertThat(collectSortedRows(last)).containsExactly("[10]");

    Files.writeString(directory.resolve("b.csv"), "10\n");
    assertThat(collectSortedRows(last.select("id"))).containsExactly("[10]");
    spark.catalog().refreshByPath(directory.toString());

    assertThat(collectSortedRows(last.select("id"))).containsExactly("[10]", "[20]");
  }

  @Test
  void aTableBehindACutIsInvalidatedProtectedAndDropped() {
    spark.range(1).write().saveAsTable("source");
    Dataset<Row> last =
        LabelPropagation.runCachedLoop(
            spark.table("source"), dataFrame -> dataFrame.selectExpr("id + 1 AS id"), 3);

    spark.sql("INSERT INTO source VALUES (5)");
    assertThat(collectSortedRows(assertCut(last.select("id")))).containsExactly("[3]", "[8]");
    assertThatThrownBy(() -> last.write().mode("overwrite").saveAsTable("source"))
        .hasMessageContaining("also being read from");

    spark.sql("DROP TABLE source");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();
  }

  @Test
  void viewsInSqlTextStayCachedAndLateBound() {
    spark.range(2).createOrReplaceTempView("v0");
    for (int i = 1; i <= 3; i++) {
      spark.sql("CACHE TABLE v%d AS SELECT id + 1 AS id FROM v%d".formatted(i, i - 1));
      assertThat(spark.catalog().isCached("v" + i)).isTrue();
    }
    assertThat(collectSortedRows(assertCut(spark.sql("SELECT id * 2 FROM v3"))))
        .containsExactly("[6]", "[8]");

    spark.catalog().uncacheTable("v3");
    assertThat(spark.catalog().isCached("v3")).isFalse();
    spark.range(5, 6).createOrReplaceTempView("v0");

    assertThat(collectSortedRows(spark.table("v3"))).containsExactly("[8]");
  }

  @Test
  void partitioningAndOrderingAvoidTheShuffleAndTheSort() {
    Dataset<Row> partitioned =
        spark.range(9).repartition(3, col("id")).sortWithinPartitions("id").toDF();
    partitioned.cache().count();

    Dataset<Row> aggregated = assertCut(partitioned.groupBy("id").count());
    Dataset<Row> joined = assertCut(partitioned.hint("merge").join(partitioned, "id"));

    assertThat(collectSortedRows(aggregated)).hasSize(9);
    assertThat(collectSortedRows(joined)).hasSize(9);
    assertThat(getPhysicalPlanText(aggregated)).doesNotContain("Exchange");
    assertThat(getPhysicalPlanText(joined))
        .contains("SortMergeJoin")
        .doesNotContain("Exchange", "Sort [");
  }

  @Test
  void measuredSizesAndHintsSelectTheJoinStrategy() {
    Dataset<Row> large = spark.range(100_000_000).toDF();
    Dataset<Row> estimatedLarge = spark.range(3_000_000).filter("id < 3").toDF().cache();
    assertThat(getPhysicalPlanText(assertCut(large.join(estimatedLarge, "id"))))
        .contains("SortMergeJoin");
    estimatedLarge.count();
    assertThat(getPhysicalPlanText(large.join(estimatedLarge, "id"))).contains("BroadcastHashJoin");

    Dataset<Row> hinted = broadcast(large).filter("id < 3").cache();
    assertThat(getPhysicalPlanText(assertCut(large.join(hinted, "id"))))
        .contains("BroadcastHashJoin");
  }

  @Test
  @Timeout(120)
  void anObservationInsideACacheIsDelivered() throws ReflectiveOperationException {
    Observation observation = new Observation("size");
    Dataset<Row> dataFrame = incrementAndCache(spark.range(3).toDF(), 2);

    assertCut(dataFrame.observe(observation, count(lit(1)).as("rows"))).cache().count();

    assertThat(MethodUtils.invokeMethod(observation, "getAsJava"))
        .asInstanceOf(InstanceOfAssertFactories.MAP)
        .containsEntry("rows", 3L);
  }

  private static Dataset<Row> incrementAndCache(Dataset<Row> start, int iterationCount) {
    Dataset<Row> dataFrame = start;
    for (int i = 0; i < iterationCount; i++) {
      dataFrame = dataFrame.select(col("id").plus(1).as("id")).cache();
    }
    return dataFrame;
  }

  private static String getPhysicalPlanText(Dataset<Row> dataFrame) {
    return dataFrame.queryExecution().executedPlan().toString();
  }
}
