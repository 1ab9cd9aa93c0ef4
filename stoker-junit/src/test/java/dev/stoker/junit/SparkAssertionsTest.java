package dev.stoker.junit;

import static dev.stoker.junit.SparkAssertions.assertThat;
import static dev.stoker.junit.TestData.frame;
import static dev.stoker.junit.TestData.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;
import scala.Tuple2;

@Tag("spark")
class SparkAssertionsTest {
  private final SparkSession spark = PlainSession.get();

  private record Measurement(double value) implements Serializable {}

  @Test
  void failureContainsBothSidesAndDescription() {
    Dataset<Row> actual = frame(spark, "rate string", row("5%"), row("1%"));
    AssertionFailedError failure =
        catchThrowableOfType(
            AssertionFailedError.class,
            () -> assertThat(actual).as("rates").hasRows(row("1%"), row("6%")));
    assertThat(failure).hasMessageStartingWith("[rates] DataFrames differ: 1 row changed");
    assertThat(failure.getActual().getValue()).isEqualTo("{rate: \"1%\"}\n{rate: \"5%\"}");
    assertThat(failure.getExpected().getValue()).isEqualTo("{rate: \"1%\"}\n{rate: \"6%\"}");
  }

  @Test
  void eachOptionChangesTheResult() {
    Dataset<Row> base = frame(spark, "x double, xs array<int>", row(1, List.of(1, 2)));
    assertEqualOnlyWithOption(
        base, base.selectExpr("x + 0.05 x", "xs"), assertion -> assertion.withTolerance(0.1));
    assertEqualOnlyWithOption(
        base,
        base.selectExpr("x + 0.05 x", "xs"),
        assertion -> assertion.withRelativeTolerance(0.1));
    assertEqualOnlyWithOption(base, base.select("xs", "x"), FrameAssert::ignoringColumnOrder);
    assertEqualOnlyWithOption(
        base, base.selectExpr("x", "reverse(xs) xs"), FrameAssert::ignoringArrayOrder);
    assertEqualOnlyWithOption(base, base.select("x"), assertion -> assertion.ignoringColumns("xs"));
    assertEqualOnlyWithOption(
        frame(spark, "at date", row("2024-01-01")),
        frame(spark, "at date", row("2024-01-02")),
        assertion -> assertion.withTimeTolerance(Duration.ofDays(1)));

    Dataset<Row> twoRows = frame(spark, "n int", row(1), row(2));
    assertDifferentOnlyWithOption(
        twoRows, frame(spark, "n int", row(2), row(1)), FrameAssert::checkingRowOrder);
    assertDifferentOnlyWithOption(
        twoRows, frame(spark, "n int not null", row(1), row(2)), FrameAssert::checkingNullability);
    assertDifferentOnlyWithOption(
        twoRows, frame(spark, "n int comment 'c'", row(1), row(2)), FrameAssert::checkingMetadata);
    assertThatThrownBy(() -> assertThat(twoRows).withMaxRows(1).isEmpty())
        .hasMessageEndingWith("... and 1 more.");
    assertThatThrownBy(() -> assertThat(twoRows).withKey("n").hasRows(row(1), row(3)))
        .hasMessageContaining("1 row missing, 1 unexpected");
  }

  private static void assertEqualOnlyWithOption(
      Dataset<?> actual, Dataset<?> expected, UnaryOperator<FrameAssert> option) {
    assertThatThrownBy(() -> assertThat(actual).isEqualTo(expected))
        .isInstanceOf(AssertionFailedError.class);
    option.apply(assertThat(actual)).isEqualTo(expected);
  }

  private static void assertDifferentOnlyWithOption(
      Dataset<?> actual, Dataset<?> expected, UnaryOperator<FrameAssert> option) {
    assertThatThrownBy(() -> assertThat(actual).isNotEqualTo(expected))
        .isInstanceOf(AssertionError.class);
    option.apply(assertThat(actual)).isNotEqualTo(expected);
  }

  @Test
  void comparesDatasetsColumnsAndSchemas() {
    Dataset<String> words = spark.createDataset(List.of("a", "b"), Encoders.STRING());
    assertThat(words).isEqualTo(spark.createDataset(List.of("b", "a"), Encoders.STRING()));
    assertThat(words.schema()).isEqualTo("value string").isNotEqualTo("value int");
    Dataset<Row> sums =
        frame(spark, "expected int, id int, sum int", row(3, 1, 3), row(4, 2, null));
    assertThatThrownBy(() -> assertThat(sums).hasEqualColumns("sum", "expected"))
        .hasMessageContainingAll("in 1 of 2 rows", "~ 2   >null<", "sum: expected 4 but was null");
    assertThatThrownBy(() -> assertThat(words).isEqualTo(List.of("a")))
        .hasMessageStartingWith("expected must be a Dataset or a text table, got java.util.");
  }

  @Test
  void comparesRddElementsByComponent() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    var measurements = context.parallelizePairs(List.of(new Tuple2<>("a", new Measurement(1))), 1);
    var expected = List.of(new Tuple2<>("a", new Measurement(1.05)));
    assertThat(measurements).withTolerance(0.1).isEqualTo(expected);
    assertThatThrownBy(() -> assertThat(measurements).isEqualTo(expected))
        .hasMessageContaining("value._2.Measurement.value: expected 1.05 but was 1.0");
  }
}
