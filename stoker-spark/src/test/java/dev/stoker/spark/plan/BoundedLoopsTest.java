package dev.stoker.spark.plan;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each cause of plan growth in a loop. {@link LongLoopsTest} uses the default thresholds. */
@Tag("spark")
class BoundedLoopsTest extends PlanGuardTestBase {
  private static final int NODE_COUNT = 32;

  @BeforeEach
  void lowerThresholds() {
    setSetting(Setting.PLAN_THRESHOLD, "2000");
    setSetting(Setting.PLAN_ANALYZED_THRESHOLD, "60");
  }

  @Test
  void unionLoopStaysSmallAndIsReportedOnce() {
    // Equal plans share an iteration and its count, so no other test may use this ring.
    int nodeCount = NODE_COUNT + 1;
    int stockTextLength =
        runWithoutGuard(
                () ->
                    getExplainText(
                        LabelPropagation.runCachedLoop(
                            LabelPropagation.createRing(spark, nodeCount),
                            LabelPropagation.createUnionStep(nodeCount),
                            4)))
            .length();
    assertThat(getFindings()).isEmpty();

    Dataset<Row> labels =
        LabelPropagation.runCachedLoop(
            LabelPropagation.createRing(spark, nodeCount),
            LabelPropagation.createUnionStep(nodeCount),
            14);

    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(nodeCount, 14));
    assertThat(getExplainText(labels)).contains("StokerCutScan", "hides 13 cached iterations");
    assertThat(getExplainText(labels).length()).isLessThan(stockTextLength / 10);
    Finding finding = getFindings().stream().reduce(Finding::mergeWith).orElseThrow();
    assertThat(finding.count()).isEqualTo(1);
    assertThat(finding.message()).containsPattern("grows 4\\.\\dx each iteration");
    assertThat(finding.fix()).contains("checkpoint()", "only delays", "StokerPlugin");
    assertThat(finding.growth()).isSorted().hasSizeGreaterThan(6);
  }

  @Test
  void aLoopThatDropsEachCacheEarlyComputesNoIterationMoreThanTwice() {
    setThresholds("20");
    Dataset<Row> labels = LabelPropagation.createRing(spark, NODE_COUNT);
    List<Integer> jobCounts = new ArrayList<>();
    for (int i = 0; i < 14; i++) {
      int initialJobCount = getJobCount();
      labels = LabelPropagation.createSelfJoinStep(NODE_COUNT).apply(labels).cache();
      assertThat(labels.count()).isEqualTo(NODE_COUNT);
      labels.unpersist();
      jobCounts.add(getJobCount() - initialJobCount);
    }

    assertThat(collectSortedRows(assertCut(labels)))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 14));
    assertThat(jobCounts.subList(5, 14)).allMatch(count -> count <= 12);
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void aDroppedCacheOfUserCodeIsComputedAgain() {
    cutAtEveryCache();
    LongAccumulator callCount = spark.sparkContext().longAccumulator();
    UDF1<Long, Long> countCall =
        id -> {
          callCount.add(1);
          return id;
        };
    Dataset<Row> dropped =
        spark
            .range(3)
            .select(udf(countCall, DataTypes.LongType).apply(col("id")).as("id"))
            .repartition(2)
            .cache();
    dropped.count();
    dropped.unpersist(true);

    assertThat(collectSortedRows(assertCut(dropped.selectExpr("id + 1")).cache()))
        .containsExactly("[1]", "[2]", "[3]");
    assertThat(callCount.value()).isEqualTo(6);
  }

  @Test
  void cachesThatFeedEachOtherAreCutAndReadInFewTasks() {
    Dataset<Row> frontier = spark.range(0, 1, 1, 1).toDF().cache();
    Dataset<Row> visited = frontier;
    for (int i = 0; i < 14; i++) {
      Dataset<Row> reached = frontier.select(col("id").plus(1).as("id")).distinct();
      frontier = reached.join(visited, "id", "left_anti").cache();
      visited = visited.union(frontier).cache();
      assertThat(frontier.count()).isEqualTo(1);
    }

    assertThat(collectSortedRows(assertCut(visited)))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(0, 14).mapToObj(id -> "[" + id + "]").toList());
    assertThat(visited.rdd().getNumPartitions()).isEqualTo(1);
    assertThat(SupersededCaches.getRddIds()).isNotEmpty();
  }

  @Test
  void partitionsAreCoalescedOnlyWhereStockCannotFinish() {
    cutAtEveryCache();
    Dataset<Row> early =
        LabelPropagation.runCachedLoop(
            LabelPropagation.createRing(spark, NODE_COUNT),
            LabelPropagation.createUnionStep(NODE_COUNT),
            5);
    assertThat(assertCut(early).rdd().getNumPartitions()).isEqualTo(2);

    assertThat(
            LabelPropagation.runCachedLoop(early, LabelPropagation.createUnionStep(NODE_COUNT), 9)
                .rdd()
                .getNumPartitions())
        .isEqualTo(1);
  }

  @Test
  void aScanCutLeavesTheAnalyzedPlanUnchanged() {
    setSetting(Setting.PLAN_THRESHOLD, "0");
    setSetting(Setting.PLAN_ANALYZED_THRESHOLD, "auto");
    Dataset<Row> labels =
        LabelPropagation.runCachedLoop(
                LabelPropagation.createRing(spark, NODE_COUNT),
                LabelPropagation.createUnionStep(NODE_COUNT),
                3)
            .filter("id >= 0");

    assertThat(labels.queryExecution().analyzed().toString()).doesNotContain("Stoker");
    assertThat(getExplainText(labels)).contains("StokerCutScan");
    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 3));
  }

  @Test
  void smallPlansAreNotCut() {
    setThresholds("auto");
    Dataset<Row> labels =
        LabelPropagation.runCachedLoop(
            LabelPropagation.createRing(spark, NODE_COUNT),
            LabelPropagation.createUnionStep(NODE_COUNT),
            3);

    assertThat(getExplainText(labels.filter("id > 0"))).doesNotContain("Stoker");
    assertThat(getFindings()).isEmpty();
  }

  @Test
  void cachingNullColumnsOfAnEmptyDataFrameKeepsPlanTextBounded() {
    spark.conf().set("spark.sql.adaptive.forceApply", "true");
    Dataset<Row> dataFrame = spark.emptyDataFrame();
    for (int i = 0; i < 25; i++) {
      dataFrame = dataFrame.withColumn("c" + i, lit(null)).cache().filter(col("c" + i).isNull());
      // On stock Spark the text doubles in each iteration.
      assertThat(getExplainText(dataFrame).length()).isLessThan(2_000_000);
      assertThat(dataFrame.takeAsList(21)).isEmpty();
    }

    assertThat(getFindings().get(0).fix()).contains("Move cache()", "adaptive.enabled=false");
  }

  @Test
  void theFixForAnIterationWithSeveralCachesConsidersAllOfThem() {
    Dataset<Row> labels = LabelPropagation.createRing(spark, NODE_COUNT);
    for (int i = 0; i < 4; i++) {
      labels = LabelPropagation.createUnionStep(NODE_COUNT).apply(labels).cache();
      labels = labels.repartition(2).cache();
    }

    assertThat(getFindings().get(0).fix()).contains("only delays").doesNotContain("Move cache()");
  }

  @Test
  void selfJoinLoopIsCutAndReported() {
    Dataset<Row> labels =
        LabelPropagation.runCachedLoop(
            LabelPropagation.createRing(spark, NODE_COUNT),
            LabelPropagation.createSelfJoinStep(NODE_COUNT),
            10);

    assertThat(collectSortedRows(assertCut(labels)))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 10));
    assertThat(getFindings().get(0).fix()).contains("read it back", "checkpoint() is not enough");
  }

  @Test
  void checkpointedSelfJoinKeepsAShortEstimate() {
    UnaryOperator<Dataset<Row>> join = LabelPropagation.createSelfJoinStep(NODE_COUNT);
    UnaryOperator<Dataset<Row>> runLoop =
        labels -> {
          for (int i = 0; i < 11; i++) {
            labels = join.apply(labels).localCheckpoint();
          }
          return labels;
        };
    Dataset<Row> stock =
        runWithoutGuard(() -> runLoop.apply(LabelPropagation.createRing(spark, NODE_COUNT)));
    assertThat(getEstimateBitLength(stock)).isGreaterThan(10_000);

    Dataset<Row> guarded = runLoop.apply(LabelPropagation.createRing(spark, NODE_COUNT));

    assertThat(getEstimateBitLength(guarded)).isBetween(64, 10_000);
    assertThat(collectSortedRows(guarded))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 11));
    assertThat(getFindings().get(0).message()).contains("size estimate");
  }

  @Test
  void aLoopWithNoActionRunsNoJobAndNeedsNoStack() {
    setThresholds("auto");
    spark.conf().set("spark.sql.adaptive.enabled", "false");
    int before = getJobCount();
    Dataset<Row> dataFrame = spark.range(0, 3, 1, 1).toDF();
    for (int i = 0; i < 120; i++) {
      dataFrame = dataFrame.select(col("id").plus(1).as("id")).cache();
    }
    assertThat(getExplainText(dataFrame)).contains("StokerCutScan");
    assertThat(getJobCount()).isEqualTo(before);

    assertThat(collectSortedRows(dataFrame)).containsExactly("[120]", "[121]", "[122]");
    assertThat(getFindings().get(0).fix()).contains("every few iterations");
  }

  @Test
  void unpersistingBeforeTheActionDoesNotRecomputeEarlierIterations() {
    setThresholds("20");
    Dataset<Row> labels = LabelPropagation.createRing(spark, NODE_COUNT);
    List<Integer> jobs = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      int before = getJobCount();
      Dataset<Row> next = LabelPropagation.createUnionStep(NODE_COUNT).apply(labels).cache();
      labels.unpersist();
      next.count();
      labels = next;
      jobs.add(getJobCount() - before);
    }

    assertThat(jobs.subList(5, 12)).allMatch(count -> count <= 7);
    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 12));
    labels.unpersist();
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void aDataFrameCachedAfterItsUseIsStillCut() {
    setThresholds("20");
    Dataset<Row> labels = LabelPropagation.createRing(spark, NODE_COUNT);
    for (int i = 0; i < 8; i++) {
      Dataset<Row> next = LabelPropagation.createUnionStep(NODE_COUNT).apply(labels);
      labels.cache().count();
      labels = next;
    }

    assertThat(getExplainText(labels).length()).isLessThan(10_000);
    int before = getJobCount();
    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 8));
    assertThat(getJobCount() - before).isEqualTo(2);
  }

  @Test
  void viewsWithCommonTableExpressionsAndSubqueriesAreCut() {
    setThresholds("50");
    LabelPropagation.createRing(spark, NODE_COUNT).createOrReplaceTempView("labels0");
    for (int i = 1; i <= 7; i++) {
      spark
          .sql(
              """
              WITH old AS (SELECT * FROM labels%d)
              SELECT id, least(label, coalesce(
                (SELECT min(b.label) FROM labels%<d b WHERE b.id = a.id - 1), label)) AS label
              FROM old a
              """
                  .formatted(i - 1))
          .createOrReplaceTempView("labels" + i);
      spark.sql("CACHE TABLE labels" + i);
      assertThat(spark.catalog().isCached("labels" + i)).isTrue();
      spark.sql("UNCACHE TABLE labels" + (i - 1));
    }

    assertThat(getExplainText(spark.table("labels7")).length()).isLessThan(30_000);
    assertThat(collectSortedRows(spark.table("labels7")))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 7));
    spark.catalog().dropTempView("labels7");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();
  }

  @Test
  void doublingWithNoCacheIsReportedBeforeAnyJob() {
    setThresholds("200");
    Dataset<Row> labels = LabelPropagation.createRing(spark, NODE_COUNT);
    for (int i = 0; i < 7; i++) {
      labels = LabelPropagation.createUnionStep(NODE_COUNT).apply(labels);
    }

    assertThat(getFindings()).hasSize(1);
    assertThat(getFindings().get(0).message())
        .containsPattern("grows 2\\.\\dx.*no cache to cut at");
  }

  @Test
  void aLargePlanOverManySourcesIsNotReported() {
    setThresholds("30");

    createUnionTree(0, 32);

    assertThat(getFindings()).isEmpty();
  }

  private Dataset<Row> createUnionTree(int from, int to) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? spark.range(from, to).toDF()
        : createUnionTree(from, middle).union(createUnionTree(middle, to)).limit(1);
  }

  private static int getEstimateBitLength(Dataset<Row> dataFrame) {
    return dataFrame.queryExecution().analyzed().stats().sizeInBytes().bitLength();
  }
}
