package dev.stoker.spark.broadcast;

import static dev.stoker.spark.broadcast.BroadcastTestSupport.assertDemotedToSameRows;
import static dev.stoker.spark.broadcast.BroadcastTestSupport.captureDemotions;
import static dev.stoker.spark.broadcast.BroadcastTestSupport.runWithOneByteLimit;
import static dev.stoker.spark.broadcast.BroadcastTestSupport.runWithoutGuard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stoker.core.Finding;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.compat.SparkVersionChecker;
import dev.stoker.spark.run.StokerRuntime;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("spark")
class BroadcastGuardTest {
  private static final String JOIN_QUERY =
      "select /*+ broadcast(b) */ * from a join b on a.k = b.j";

  @TempDir static Path directory;
  private static SparkSession rootSession;

  @BeforeAll
  static void startSpark() {
    rootSession = BroadcastTestSupport.startSpark(directory);
    rootSession
        .sql("select id, cast(id % 4 as int) part from range(0, 20, 1, 1)")
        .write()
        .partitionBy("part")
        .saveAsTable("sales");
  }

  @AfterAll
  static void stopSpark() {
    rootSession.stop();
  }

  private static SparkSession createSession(boolean adaptive) {
    SparkSession spark = BroadcastTestSupport.createSession(rootSession, adaptive);
    spark.sql("select id, id % 7 k from range(0, 30, 1, 3)").createOrReplaceTempView("a");
    spark.sql("select id j, id * 10 v from range(0, 5, 1, 2)").createOrReplaceTempView("b");
    return spark;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBroadcastThatFitsKeepsThePlanTheRowsAndTheJobs(boolean adaptive) {
    SparkSession spark = createSession(adaptive);
    Supplier<List<Object>> observe =
        () -> {
          int firstJob = spark.sparkContext().dagScheduler().numTotalJobs();
          Dataset<Row> dataFrame =
              spark.sql(
                  "select /*+ broadcast(b, c) */ * from sales join b on part = cast(b.j as int)"
                      + " join b c on c.j > id where b.v < 20");
          List<Row> rows = dataFrame.collectAsList();
          String plan = dataFrame.queryExecution().executedPlan().toString();
          int jobs = spark.sparkContext().dagScheduler().numTotalJobs() - firstJob;
          return List.of(
              rows, plan.replaceAll("(#|id=)\\d+", "").replaceAll("Batched.*", ""), jobs);
        };
    List<Object> stock = runWithoutGuard(observe);
    assertThat(stock.get(1).toString())
        .contains("BroadcastHashJoin", "BroadcastNestedLoopJoin", "SubqueryBroadcast");
    assertThat(captureDemotions(() -> assertThat(observe.get()).isEqualTo(stock))).isEmpty();
  }

  @Test
  void guardedNodesCompareAndPrintAsStockNodes() {
    SparkSession spark = createSession(false);
    SparkPlan stock = runWithoutGuard(() -> spark.sql(JOIN_QUERY).queryExecution().executedPlan());
    SparkPlan plan = spark.sql(JOIN_QUERY).queryExecution().executedPlan();
    SparkPlan join =
        plan.find(ScalaInterop.toFunction(BroadcastHashJoinExec.class::isInstance)).get();

    assertThat(join.getClass()).isNotEqualTo(BroadcastHashJoinExec.class);
    assertThat(join.getClass().getSimpleName()).isEqualTo("BroadcastHashJoinExec");
    assertThat(join.clone()).isEqualTo(join).hasSameClassAs(join);
    assertThat(plan.sameResult(stock)).isTrue();
    assertThat(plan.toJSON()).contains("\"leftKeys\"");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDemotedJoinKeepsPartitionsAndOrder(boolean adaptive) {
    SparkSession spark = createSession(adaptive);
    Supplier<List<List<Row>>> collectPartitions =
        () -> spark.sql(JOIN_QUERY).javaRDD().glom().collect();
    List<List<Row>> stock = runWithoutGuard(collectPartitions);

    List<String> messages =
        captureDemotions(() -> assertThat(runWithOneByteLimit(collectPartitions)).isEqualTo(stock));

    assertThat(messages)
        .singleElement()
        .asString()
        .matches("The broadcast of \\[j, v] needed at least .* rows .* sort-merge join instead.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theFindingNamesTheLineThatRanTheJoin(boolean adaptive) {
    // Below another broadcast, the join runs on one of Spark's threads.
    Dataset<Row> dataFrame =
        createSession(adaptive)
            .sql("select /*+ broadcast(x) */ * from b join (" + JOIN_QUERY + ") x using (v)");
    int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
    assertThat(captureDemotions(() -> runWithOneByteLimit(() -> dataFrame.collectAsList())))
        .hasSize(2);

    List<Finding> findings = StokerRuntime.getLoggedFindings();
    assertThat(findings.subList(findings.size() - 2, findings.size()))
        .allMatch(f -> String.valueOf(f.location()).endsWith("BroadcastGuardTest.java:" + line));
  }

  @Test
  void maxResultSizeIsStillEnforced() {
    SparkSession spark = createSession(false);
    String query = "select /*+ broadcast(y) */ * from a join range(50000) y on k = y.id";
    spark.sparkContext().conf().set("spark.driver.maxResultSize", "100k");
    try {
      assertThatThrownBy(() -> runWithoutGuard(() -> spark.sql(query).count()))
          .hasStackTraceContaining("is bigger than spark.driver.maxResultSize");
      assertThatThrownBy(() -> spark.sql(query).count())
          .hasStackTraceContaining("is bigger than spark.driver.maxResultSize");
      assertThat(spark.sql(JOIN_QUERY).count()).isPositive();
    } finally {
      spark.sparkContext().conf().remove("spark.driver.maxResultSize");
    }
  }

  @Test
  void aJoinThatAqeTurnsIntoABroadcastIsDemoted() {
    SparkSession spark = createSession(true);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
    assertDemotedToSameRows(spark, "select k, count(*) from a join b on k = j group by k");
  }

  @Test
  void aqeIgnoresTheRowCountOfARejectedBroadcast() {
    String query =
        "select count(*) from (select /*+ broadcast(x) */ * from (select * from a limit 1) y"
            + " cross join range(0, 100, 1, 20) x limit 50)";
    assertDemotedToSameRows(createSession(true), query);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bothReadersOfAReusedBroadcastAreDemoted(boolean adaptive) {
    String query =
        "select /*+ broadcast(x, y) */ * from a join b x on k = x.j join b y on id = y.j";
    SparkSession spark = createSession(adaptive);
    assertThat(getFinalPlanText(spark.sql(query))).contains("ReusedExchange");
    assertThat(assertDemotedToSameRows(spark, query)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void partitionPruningIsDisabledWhenItsBroadcastIsRejected(boolean adaptive) {
    String query =
        "select /*+ broadcast(b) */ * from sales join b on part = cast(j as int) where v < 20";
    SparkSession spark = createSession(adaptive);
    assertThat(getFinalPlanText(spark.sql(query))).contains("SubqueryBroadcast");
    assertDemotedToSameRows(spark, query);
  }

  @ParameterizedTest
  @ValueSource(strings = {"j", "nullif(j, 3)"})
  void notInKeepsItsNullSemantics(String item) {
    String query = "select * from a where nullif(k, 6) not in (select " + item + " from b)";
    assertDemotedToSameRows(createSession(item.equals("j")), query);
  }

  @Test
  void joinsInAndAroundSubqueriesAreDemoted() {
    String total = "(select /*+ broadcast(b) */ max(v) from a join b on k = j)";
    String query = JOIN_QUERY + " and id + v < " + total + " where k < " + total;
    assertThat(assertDemotedToSameRows(createSession(false), query)).hasSize(2);
  }

  @Test
  void aScalarSubqueryStillAllowsOneRowOnly() {
    Assumptions.assumeFalse(SparkVersionChecker.getCurrent().startsWith("3."));
    SparkSession spark = createSession(true);
    assertThat(assertDemotedToSameRows(spark, "select id, (select v from b where j = k) from a"))
        .allMatch(message -> message.contains("shuffled hash join"));
    assertThatThrownBy(
            () ->
                runWithOneByteLimit(
                    spark.sql("select (select id from a where k = j) from b")::collectAsList))
        .hasStackTraceContaining("SCALAR_SUBQUERY_TOO_MANY_ROWS");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWriteAndACacheGetEachRowOnce(boolean adaptive) {
    SparkSession spark = createSession(adaptive);
    List<Row> expected = runWithoutGuard(() -> spark.sql(JOIN_QUERY).collectAsList());
    String target = directory.resolve("out-" + adaptive).toString();
    Supplier<List<Row>> written =
        () -> {
          spark.sql(JOIN_QUERY).write().mode("append").json(target);
          return spark.read().schema(spark.sql(JOIN_QUERY).schema()).json(target).collectAsList();
        };
    Supplier<List<Row>> cached = () -> spark.sql(JOIN_QUERY).cache().collectAsList();

    for (Supplier<List<Row>> rows : List.of(written, cached)) {
      Runnable check =
          () -> assertThat(runWithOneByteLimit(rows)).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(captureDemotions(check)).hasSize(1);
    }
    spark.catalog().clearCache();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from a left join b on k < j",
        "select /*+ broadcast(b) */ input_file_name(), v from sales join b on id = j"
      })
  void aJoinWithNoFallbackFailsWithAnExplanation(String query) {
    SparkSession spark = createSession(true);
    assertThatThrownBy(() -> runWithOneByteLimit(spark.sql(query)::collectAsList))
        .hasStackTraceContaining("This join cannot run without it");
    assertThat(spark.sql(query).collectAsList()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailureOfTheBuildSidePropagatesUnchanged(boolean adaptive) {
    SparkSession spark = createSession(adaptive);
    String query =
        "select /*+ broadcast(x) */ * from a join (select j, assert_true(j < 4, 'bad row') from b) x"
            + " on k = j";
    Throwable stock = runWithoutGuard(() -> catchThrowable(() -> spark.sql(query).collectAsList()));
    assertThatThrownBy(() -> spark.sql(query).collectAsList())
        .hasSameClassAs(stock)
        .hasStackTraceContaining("bad row");
  }

  @Test
  void aBroadcastStillTimesOut() {
    SparkSession spark = createSession(false);
    spark.conf().set("spark.sql.broadcastTimeout", "0");
    assertThatThrownBy(() -> spark.sql(JOIN_QUERY).collectAsList())
        .hasStackTraceContaining("Could not execute broadcast in 0 secs");
  }

  private static String getFinalPlanText(Dataset<Row> dataFrame) {
    dataFrame.collectAsList();
    return dataFrame.queryExecution().executedPlan().toString();
  }
}
