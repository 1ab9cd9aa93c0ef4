package dev.stoker.junit;

import dev.stoker.compare.StreamInput;
import dev.stoker.compare.StreamRun;
import dev.stoker.compare.TestDataFrameFactory;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Creates DataFrames and streams for tests. */
public final class TestData {
  private TestData() {}

  /**
   * Creates a DataFrame from a text table whose header gives the types, as in {@code id: int |
   * name}.
   */
  public static Dataset<Row> table(SparkSession spark, String table) {
    return TestDataFrameFactory.parseTable(spark, table);
  }

  /** Creates a DataFrame from a DDL schema and a text table whose header names the same columns. */
  public static Dataset<Row> table(SparkSession spark, String ddl, String table) {
    return TestDataFrameFactory.parseTable(spark, TestDataFrameFactory.parseSchema(ddl), table);
  }

  /**
   * Creates a DataFrame from a DDL schema and rows. Values are converted without loss: an {@code
   * int} to a bigint, a string to a date.
   */
  public static Dataset<Row> frame(SparkSession spark, String ddl, Row... rows) {
    return TestDataFrameFactory.createFromRows(
        spark, TestDataFrameFactory.parseSchema(ddl), List.of(rows));
  }

  /** Creates a row, or a nested struct. */
  public static Row row(@Nullable Object @Nullable ... values) {
    // Java passes row(null) as a null array.
    return RowFactory.create(values == null ? new Object[] {null} : values);
  }

  public static StreamInput streamInput(SparkSession spark, String ddl) {
    return new StreamInput(spark, TestDataFrameFactory.parseSchema(ddl));
  }

  /** Starts a streaming DataFrame in append, update or complete mode. */
  public static StreamRun runStream(Dataset<?> stream, String outputMode) {
    return new StreamRun(stream, outputMode);
  }
}
