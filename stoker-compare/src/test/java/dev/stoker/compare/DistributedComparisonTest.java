package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static dev.stoker.compare.CompareFixtures.createOptions;
import static dev.stoker.compare.CompareFixtures.forceDistributed;
import static dev.stoker.compare.CompareFixtures.getDiffMessage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Comparisons that run in Spark tasks. The test JVM has a 1 GB heap. */
@Tag("spark")
class DistributedComparisonTest {
  private static final AtomicInteger EVALUATION_COUNT = new AtomicInteger();

  private static Dataset<Row> selectFromRange(
      long rowCount, int partitionCount, String... columns) {
    return SPARK.range(0, rowCount, 1, partitionCount).selectExpr(columns);
  }

  @Test
  void checksRowOrderAcrossPartitions() {
    CompareOptions ordered = forceDistributed(createOptions().checkRowOrder());
    assertThat(
            getDiffMessage(selectFromRange(100, 3, "id"), selectFromRange(100, 2, "id"), ordered))
        .isEqualTo("equal");
    assertThat(
            getDiffMessage(
                selectFromRange(100, 3, "if(id in (9, 90), 99 - id, id) id"),
                selectFromRange(100, 2, "id"),
                ordered))
        .contains("2 of 100 rows are at the wrong index", "~ 10   >90<");
  }

  @Test
  void pairsRowsWhenOneColumnDiffersInEveryRow() {
    Dataset<Row> actual = selectFromRange(2000, 2, "id", "-id - 1 x");
    assertThat(
            getDiffMessage(
                actual, selectFromRange(2000, 2, "id", "id x"), forceDistributed(createOptions())))
        .contains("2,000 rows unmatched in expected, 2,000 in actual", "x: expected 0 but was -1");
  }

  @Test
  void failsWhenOnlyFirstEvaluationDiffers() {
    Dataset<Long> singleRow = SPARK.range(0, 1, 1, 1);
    Dataset<Long> differsOnFirstEvaluation =
        singleRow.map(
            (MapFunction<Long, Long>) id -> EVALUATION_COUNT.incrementAndGet() > 1 ? id : -1,
            Encoders.LONG());
    assertThat(
            getDiffMessage(
                differsOnFirstEvaluation.toDF("id"), singleRow, forceDistributed(createOptions())))
        .contains("a second evaluation returned different rows");
  }

  private static final class StringWrapper implements Serializable {
    private final String text;

    StringWrapper(String text) {
      this.text = text;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof StringWrapper wrapper && text.equals(wrapper.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }

    @Override
    public String toString() {
      return text;
    }
  }

  @Test
  void distinguishesObjectsWithCollidingHashCodes() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(SPARK.sparkContext());
    var actual = context.parallelize(List.of(new StringWrapper("x"), new StringWrapper("Aa")), 1);
    var expected = context.parallelize(List.of(new StringWrapper("BB"), new StringWrapper("x")), 1);
    assertThat(
            CompareFixtures.getMessage(
                SparkComparisons.compareRdds(actual, expected, forceDistributed(createOptions()))))
        .contains("1 row changed", "expected BB but was Aa");
  }

  @Test
  @Tag("slow")
  void findsOneChangedCellInFiveMillionRows() {
    Dataset<Row> expected =
        selectFromRange(5_000_000, 4, "id", "concat('name ', id) name", "id / 7 x");
    Dataset<Row> actual =
        selectFromRange(5_000_000, 3, "4999999 - id id")
            .selectExpr("id", "concat('name ', id) name", "if(id = 4321000, 0, id / 7) x");
    assertThat(getDiffMessage(actual, expected, createOptions()))
        .contains("1 row changed", "~ 4321000");
  }

  @Test
  @Tag("slow")
  void appliesToleranceWithoutExactColumns() {
    CompareOptions withTolerance = createOptions().setAbsoluteTolerance(1e-6);
    Dataset<Row> expected = selectFromRange(2_000_000, 2, "id / 7 x");
    assertThat(
            getDiffMessage(
                selectFromRange(2_000_000, 2, "id / 7 + 1e-7 x"), expected, withTolerance))
        .isEqualTo("equal");
    assertThat(
            getDiffMessage(
                selectFromRange(1_000_000, 2, "0.3d x"),
                selectFromRange(1_000_001, 2, "0.1d + 0.2d x"),
                withTolerance))
        .contains("1 row missing");
    assertThatThrownBy(
            () ->
                getDiffMessage(
                    selectFromRange(300_000, 2, "id / 1e7 x"),
                    selectFromRange(300_000, 2, "(id + 0.5d) / 1e7 x"),
                    withTolerance))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("More than 200,000 distinct rows");
  }
}
