package dev.stoker.junit;

import dev.stoker.compare.SparkComparisons;
import dev.stoker.compare.TestDataFrameFactory;
import dev.stoker.compare.diff.Difference;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on a DataFrame or a Dataset. {@code isEqualTo} takes another one, or a text table
 * whose columns take their types from the actual DataFrame.
 */
public class FrameAssert extends ComparingAssert<FrameAssert, Dataset<?>> {
  public FrameAssert(Dataset<?> actual) {
    super(actual, FrameAssert.class);
  }

  @Override
  Optional<Difference> findDifference(@Nullable Object expected) {
    if (expected instanceof Dataset<?> dataset) {
      return SparkComparisons.compareDatasets(actual, dataset, options);
    } else if (expected instanceof String table) {
      return SparkComparisons.compareWithTable(actual, table, options);
    }
    throw createExpectedTypeError("a Dataset or a text table", expected);
  }

  /** Asserts that the DataFrame has exactly {@code rows}, which omit the ignored columns. */
  public FrameAssert hasRows(Row... rows) {
    isNotNull();
    return failIfDifferent(SparkComparisons.compareWithRows(actual, List.of(rows), options));
  }

  public FrameAssert isEmpty() {
    return hasRows();
  }

  /** Asserts that two columns are equal in every row. */
  public FrameAssert hasEqualColumns(String actualColumn, String expectedColumn) {
    isNotNull();
    return failIfDifferent(
        SparkComparisons.compareColumns(actual, actualColumn, expectedColumn, options));
  }

  public FrameAssert hasSchema(StructType schema) {
    isNotNull();
    return failIfDifferent(SparkComparisons.compareSchemas(actual.schema(), schema, options));
  }

  public FrameAssert hasSchema(String ddl) {
    return hasSchema(TestDataFrameFactory.parseSchema(ddl));
  }
}
