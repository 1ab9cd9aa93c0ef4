package dev.stoker.compare;

import static dev.stoker.compare.BadInputException.runAndRethrowValidationErrors;

import dev.stoker.compare.codec.InternalRowCodec;
import dev.stoker.compare.codec.JvmObjectCodec;
import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.diff.Difference;
import dev.stoker.compare.diff.RowDiffFormatter;
import dev.stoker.compare.diff.SchemaComparator;
import dev.stoker.compare.engine.ColumnPairComparator;
import dev.stoker.compare.engine.ComparisonInput;
import dev.stoker.compare.engine.ComparisonInput.DatasetInput;
import dev.stoker.compare.engine.ComparisonInput.RddInput;
import dev.stoker.compare.engine.RowSetComparator;
import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.options.ColumnPath;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.support.SparkReflection;
import dev.stoker.compare.testdata.LocalDataFrameFactory;
import dev.stoker.compare.testdata.TextTableParser;
import dev.stoker.compare.value.ValueFormatter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The comparisons behind every assertion, in Java and in Python. Each returns an empty result if
 * its two sides are equal, and throws {@link BadInputException} if they cannot be compared.
 */
public final class SparkComparisons {
  private SparkComparisons() {}

  public static Optional<Difference> compareSchemas(
      StructType actual, StructType expected, CompareOptions options) {
    return runAndRethrowValidationErrors(
        () -> SchemaComparator.findDifference(actual, expected, options.toSettings()));
  }

  /** Compares the schemas and then the rows of two DataFrames, or Datasets of any type. */
  public static Optional<Difference> compareDatasets(
      Dataset<?> actual, Dataset<?> expected, CompareOptions options) {
    requireBatchDataset(actual, "actual");
    requireBatchDataset(expected, "expected");
    return compareSchemas(actual.schema(), expected.schema(), options)
        .or(() -> compareDatasetRows(actual, expected, options.toSettings()));
  }

  /** Compares with a text table, whose untyped columns take their types from {@code actual}. */
  public static Optional<Difference> compareWithTable(
      Dataset<?> actual, String table, CompareOptions options) {
    StructType types = deriveNullableSchemaFromActual(actual, options);
    Dataset<Row> expected =
        runAndRethrowValidationErrors(
            () -> TextTableParser.parseWithDefaultTypes(actual.sparkSession(), table, types));
    return compareDatasets(actual, expected, options);
  }

  /** Compares with rows that have a value for each column of {@code actual} that is not ignored. */
  public static Optional<Difference> compareWithRows(
      Dataset<?> actual, List<?> rows, CompareOptions options) {
    StructType fullSchema = deriveNullableSchemaFromActual(actual, options);
    StructType rowSchema =
        runAndRethrowValidationErrors(
            () -> dropIgnoredColumns(fullSchema, options.toSettings().columnOptions()));
    Dataset<Row> expected =
        TestDataFrameFactory.createFromRows(actual.sparkSession(), rowSchema, rows);
    return compareDatasets(actual, expected, options);
  }

  /** Compares two columns of one DataFrame, row by row. */
  public static Optional<Difference> compareColumns(
      Dataset<?> dataset, String actualColumn, String expectedColumn, CompareOptions options) {
    requireBatchDataset(dataset, "actual");
    ComparisonSettings settings = options.toSettings();
    RowDiffFormatter formatter = createRowDiffFormatter(dataset, settings);
    return runAndRethrowValidationErrors(
        () ->
            ColumnPairComparator.findDifference(
                dataset, actualColumn, expectedColumn, settings, formatter));
  }

  public static Optional<Difference> compareRdds(
      JavaRDD<?> actual, JavaRDD<?> expected, CompareOptions options) {
    return compareRdds(actual, expected, options, JvmObjectCodec::new);
  }

  static Optional<Difference> compareRdds(
      JavaRDD<?> actual,
      JavaRDD<?> expected,
      CompareOptions options,
      Function<ColumnOptions, RecordCodec> codecFactory) {
    ComparisonSettings settings = options.toSettings();
    ColumnOptions columnOptions = settings.columnOptions();
    if (!columnOptions.ignoredColumns().isEmpty() || !columnOptions.keyColumns().isEmpty()) {
      throw new BadInputException(
          "An RDD has no columns, got ignored columns %s and key columns %s; map the RDD first, or compare DataFrames."
              .formatted(columnOptions.ignoredColumns(), columnOptions.keyColumns()));
    }
    return runAndRethrowValidationErrors(
        () ->
            RowSetComparator.findDifference(
                new RddInput(actual.rdd(), codecFactory.apply(columnOptions)),
                new RddInput(expected.rdd(), codecFactory.apply(columnOptions)),
                settings,
                new RowDiffFormatter("RDDs", settings, new ValueFormatter(ZoneOffset.UTC))));
  }

  private static Optional<Difference> compareDatasetRows(
      Dataset<?> actual, Dataset<?> expected, ComparisonSettings settings) {
    return runAndRethrowValidationErrors(
        () ->
            RowSetComparator.findDifference(
                createDatasetComparisonInput(actual, expected.schema(), settings),
                createDatasetComparisonInput(expected, expected.schema(), settings),
                settings,
                createRowDiffFormatter(actual, settings)));
  }

  /**
   * Returns the types for expected rows or an expected table: those of {@code actual}, nullable.
   */
  private static StructType deriveNullableSchemaFromActual(
      Dataset<?> actual, CompareOptions options) {
    requireBatchDataset(actual, "actual");
    if (options.checkNullability || options.checkMetadata) {
      throw new BadInputException(
          "To check "
              + (options.checkNullability ? "nullability" : "metadata")
              + ", expected must be a DataFrame or a schema; got rows or a text table, whose types"
              + " come from actual.");
    }
    return actual.schema().asNullable();
  }

  private static StructType dropIgnoredColumns(StructType schema, ColumnOptions columnOptions) {
    columnOptions.validatePaths(schema, schema);
    return new StructType(
        columnOptions.getNonIgnoredFieldOrdinals(schema, ColumnPath.ROOT).stream()
            .map(ordinal -> schema.fields()[ordinal])
            .toArray(StructField[]::new));
  }

  private static ComparisonInput createDatasetComparisonInput(
      Dataset<?> dataset, StructType targetSchema, ComparisonSettings settings) {
    return new DatasetInput(
        dataset, new InternalRowCodec(dataset.schema(), targetSchema, settings.columnOptions()));
  }

  private static RowDiffFormatter createRowDiffFormatter(
      Dataset<?> dataset, ComparisonSettings settings) {
    ZoneId zone = LocalDataFrameFactory.getSessionTimeZone(dataset.sparkSession());
    return new RowDiffFormatter("DataFrames", settings, new ValueFormatter(zone));
  }

  /** Rejects a {@code dataset} that is null, streaming or from Spark Connect. */
  static void requireBatchDataset(@Nullable Dataset<?> dataset, String parameterName) {
    if (dataset == null) {
      throw new BadInputException(parameterName + " must be a DataFrame, got null.");
    } else if (SparkReflection.isConnectDataset(dataset)) {
      throw new BadInputException(
          parameterName + " is from Spark Connect; Stoker's assertions require a classic session.");
    } else if (dataset.isStreaming()) {
      throw new BadInputException(
          parameterName
              + " is a streaming DataFrame; run it with runStream (run_stream in Python) and use"
              + " its output.");
    }
  }
}
