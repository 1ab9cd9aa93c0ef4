package dev.stoker.compare;

import static dev.stoker.compare.BadInputException.runAndRethrowValidationErrors;

import dev.stoker.compare.testdata.DdlParser;
import dev.stoker.compare.testdata.LocalDataFrameFactory;
import dev.stoker.compare.testdata.TextTableParser;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Creates small DataFrames for tests. Their rows are on the driver, so reading one runs no job. */
public final class TestDataFrameFactory {
  private TestDataFrameFactory() {}

  /** Parses a text table whose header gives the types, as in {@code id: int | name}. */
  public static Dataset<Row> parseTable(SparkSession spark, String table) {
    return runAndRethrowValidationErrors(
        () -> TextTableParser.parseWithDefaultTypes(spark, table, new StructType()));
  }

  /** Parses a text table whose header names the columns of {@code schema}, in any order. */
  public static Dataset<Row> parseTable(SparkSession spark, StructType schema, String table) {
    return runAndRethrowValidationErrors(
        () -> TextTableParser.parseWithSchema(spark, table, schema));
  }

  /** Each row is a {@code Row}, list, array or map. Values are validated and never rounded. */
  public static Dataset<Row> createFromRows(SparkSession spark, StructType schema, List<?> rows) {
    return runAndRethrowValidationErrors(
        () -> LocalDataFrameFactory.createDataFrame(spark, schema, rows));
  }

  /** Parses a schema in Spark's DDL, such as {@code id int, tags array<string>}. */
  public static StructType parseSchema(String ddl) {
    return runAndRethrowValidationErrors(() -> DdlParser.parseSchema(ddl));
  }
}
