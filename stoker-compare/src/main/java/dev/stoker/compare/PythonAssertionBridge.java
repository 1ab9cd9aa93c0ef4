package dev.stoker.compare;

import dev.stoker.compare.codec.PythonRddElementCodec;
import dev.stoker.compare.diff.Difference;
import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.support.JacksonJson;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The methods that {@code stoker/_assertions/bridge.py} calls by name, with one Py4J round trip for
 * each assertion. A method returns null, a Java object, or the JSON envelope of {@code
 * stoker/_jvm/protocol.py} with a {@code value} or an {@code error}. The value of a comparison is a
 * {@link Difference}; a comparison of equal sides returns null.
 *
 * <p>Data is a DataFrame or JSON: a string for a text table, an array for rows. A schema is DDL or
 * Spark's JSON format.
 */
public final class PythonAssertionBridge {
  private volatile boolean addJarInLocalMode;

  /** Called when this jar is in a class loader that local tasks do not delegate to. */
  public void enableAddJarInLocalMode() {
    addJarInLocalMode = true;
  }

  public @Nullable Object compareDataFrames(
      Dataset<Row> actual, Object expected, String optionsJson) {
    return runComparison(
        optionsJson,
        options -> {
          if (expected instanceof Dataset<?> dataset) {
            return SparkComparisons.compareDatasets(actual, dataset, options);
          }
          Object data = parseJsonArgument((String) expected);
          return data instanceof String table
              ? SparkComparisons.compareWithTable(actual, table, options)
              : SparkComparisons.compareWithRows(actual, (List<?>) data, options);
        });
  }

  public @Nullable Object compareColumns(
      Dataset<Row> dataFrame, String actualColumn, String expectedColumn, String optionsJson) {
    return runComparison(
        optionsJson,
        options ->
            SparkComparisons.compareColumns(dataFrame, actualColumn, expectedColumn, options));
  }

  public @Nullable Object compareSchemas(String actual, String expected, String optionsJson) {
    return runComparison(
        optionsJson,
        options ->
            SparkComparisons.compareSchemas(parseSchema(actual), parseSchema(expected), options));
  }

  public @Nullable Object compareRdds(JavaRDD<?> actual, JavaRDD<?> expected, String optionsJson) {
    return runComparison(
        optionsJson,
        options ->
            SparkComparisons.compareRdds(actual, expected, options, PythonRddElementCodec::new));
  }

  public @Nullable Object createDataFrame(
      SparkSession spark, String dataJson, @Nullable String schema) {
    return runAndSerializeInputErrors(
        () ->
            schema == null
                ? TestDataFrameFactory.parseTable(spark, (String) parseJsonArgument(dataJson))
                : parseDataFrame(spark, parseSchema(schema), dataJson));
  }

  public @Nullable Object createStreamInput(SparkSession spark, String schema) {
    return runAndSerializeInputErrors(() -> new StreamInput(spark, parseSchema(schema)));
  }

  public @Nullable Object startStream(Dataset<Row> stream, String outputMode) {
    return runAndSerializeInputErrors(() -> new StreamRun(stream, outputMode));
  }

  public @Nullable Object feedBatch(StreamRun run, StreamInput input, Object batch) {
    return runAndSerializeInputErrors(
        () ->
            run.feed(
                input,
                batch instanceof Dataset<?> dataset
                    ? dataset.toDF()
                    : parseDataFrame(input.spark, input.schema, (String) batch)));
  }

  private static Dataset<Row> parseDataFrame(
      SparkSession spark, StructType schema, String dataJson) {
    Object data = parseJsonArgument(dataJson);
    return data instanceof String table
        ? TestDataFrameFactory.parseTable(spark, schema, table)
        : TestDataFrameFactory.createFromRows(spark, schema, (List<?>) data);
  }

  private static StructType parseSchema(String jsonOrDdl) {
    return jsonOrDdl.startsWith("{")
        ? (StructType) DataType.fromJson(jsonOrDdl)
        : TestDataFrameFactory.parseSchema(jsonOrDdl);
  }

  private static Object parseJsonArgument(String json) {
    try {
      return Objects.requireNonNull(JacksonJson.parseJson(json));
    } catch (IllegalArgumentException e) {
      throw new BadInputException("Cannot pass the rows to the JVM as JSON: " + e.getMessage());
    }
  }

  private CompareOptions parseOptions(String json) {
    CompareOptions options = new CompareOptions();
    options.addJarInLocalMode = addJarInLocalMode;
    ((Map<?, ?>) parseJsonArgument(json))
        .forEach((name, value) -> setOption(options, (String) name, value));
    return options;
  }

  private static void setOption(CompareOptions options, String name, Object value) {
    switch (name) {
      case "check_row_order" -> options.checkRowOrder = (Boolean) value;
      case "check_nullability" -> options.checkNullability = (Boolean) value;
      case "check_metadata" -> options.checkMetadata = (Boolean) value;
      case "ignore_column_order" -> options.checkColumnOrder = !(Boolean) value;
      case "ignore_array_order" -> options.checkArrayOrder = !(Boolean) value;
      case "ignore_columns" -> options.ignoreColumns(((List<?>) value).toArray(String[]::new));
      case "key" -> options.addKeyColumns(((List<?>) value).toArray(String[]::new));
      case "atol" -> options.setAbsoluteTolerance(Double.parseDouble(value.toString()));
      case "rtol" -> options.setRelativeTolerance(Double.parseDouble(value.toString()));
      case "time_tolerance" -> options.setTimeTolerance(Duration.parse(value.toString()));
      case "max_rows" -> options.setMaxRows(Integer.parseInt(value.toString()));
      case "terminal" -> {
        List<?> widthAndColor = (List<?>) value;
        int width = Integer.parseInt(widthAndColor.get(0).toString());
        options.terminal = new TerminalFormatter(width, (Boolean) widthAndColor.get(1));
      }
      default -> throw new BadInputException("Unknown option '" + name + "'.");
    }
  }

  private @Nullable Object runComparison(
      String optionsJson, Function<CompareOptions, Optional<Difference>> comparison) {
    return runAndSerializeInputErrors(
        () ->
            comparison
                .apply(parseOptions(optionsJson))
                .map(PythonAssertionBridge::serializeDifference)
                .orElse(null));
  }

  private static String serializeDifference(Difference difference) {
    return JacksonJson.toJson(
        Map.of(
            "value",
            Map.of(
                "message", difference.message(),
                "actual", difference.actual(),
                "expected", difference.expected())));
  }

  /** Returns the result of {@code request}, or an error in JSON if its input is invalid. */
  private static @Nullable Object runAndSerializeInputErrors(Supplier<@Nullable Object> request) {
    try {
      return request.get();
    } catch (BadInputException e) {
      return JacksonJson.toJson(
          Map.of("error", Map.of("message", String.valueOf(e.getMessage()), "isUserError", true)));
    }
  }
}
