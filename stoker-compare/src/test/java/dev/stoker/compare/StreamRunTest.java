package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static dev.stoker.compare.CompareFixtures.createOptions;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsWithStateFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("spark")
class StreamRunTest {
  private static StreamInput createInput(String ddl) {
    return new StreamInput(SPARK, TestDataFrameFactory.parseSchema(ddl));
  }

  private static void assertHasRows(Dataset<Row> actual, String table) {
    assertThat(SparkComparisons.compareWithTable(actual, table, createOptions())).isEmpty();
  }

  @Test
  void feedReturnsWindowsClosedByItsWatermark() {
    StreamInput clicks = createInput("at timestamp");
    Dataset<Row> perHour =
        clicks.frame().withWatermark("at", "1 minute").groupBy(window(col("at"), "1 hour")).count();
    try (StreamRun run = new StreamRun(perHour.select("window.start", "count"), "append")) {
      assertHasRows(run.feed(clicks, "at\n2024-01-01 10:05\n2024-01-01 10:50"), "start | count");
      assertHasRows(
          run.feed(clicks, "at\n2024-01-01 11:02"), "start | count\n2024-01-01 10:00 | 2");
      assertThat(SPARK.conf().get("spark.sql.shuffle.partitions")).isEqualTo("200");
      assertThatThrownBy(() -> run.feed(createInput("at timestamp"), "at"))
          .hasMessage(
              "The running query does not read the stream input with schema struct<at:timestamp>.");
    }
  }

  @Test
  void feedPropagatesQueryFailure() {
    StreamInput words = createInput("word string");
    try (StreamRun run = new StreamRun(words.frame().selectExpr("raise_error(word)"), "append")) {
      assertThatThrownBy(() -> run.feed(words, "word\nquery failed"))
          .isInstanceOf(StreamingQueryException.class)
          .hasMessageContaining("query failed");
    }
  }

  @Test
  @Tag("slow")
  void joinsTwoInputs() {
    StreamInput left = createInput("id int, a string");
    StreamInput right = createInput("id int, b string");
    try (StreamRun run = new StreamRun(left.frame().join(right.frame(), "id"), "append")) {
      assertHasRows(run.feed(left, "id | a\n1 | x"), "id | a | b");
      assertHasRows(run.feed(right, "id | b\n1 | y"), "id | a | b\n1 | x | y");
    }
  }

  @Test
  @Tag("slow")
  void feedReturnsWhenQueryIsNeverIdle() {
    StreamInput words = createInput("word string");
    Dataset<String> groupKeys =
        words
            .frame()
            .groupByKey((MapFunction<Row, String>) row -> row.getString(0), Encoders.STRING())
            .mapGroupsWithState(
                (MapGroupsWithStateFunction<String, Row, String, String>) (key, rows, state) -> key,
                Encoders.STRING(),
                Encoders.STRING(),
                GroupStateTimeout.ProcessingTimeTimeout());
    try (StreamRun run = new StreamRun(groupKeys, "update")) {
      assertHasRows(run.feed(words, "word\na"), "value\na");
      assertHasRows(run.feed(words, "word\nb"), "value\nb");
    }
  }
}
