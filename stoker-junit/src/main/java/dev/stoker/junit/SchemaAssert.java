package dev.stoker.junit;

import dev.stoker.compare.SparkComparisons;
import dev.stoker.compare.TestDataFrameFactory;
import dev.stoker.compare.diff.Difference;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Assertions on a schema. {@code isEqualTo} takes another one, or DDL. */
public class SchemaAssert extends ComparingAssert<SchemaAssert, StructType> {
  public SchemaAssert(StructType actual) {
    super(actual, SchemaAssert.class);
  }

  @Override
  Optional<Difference> findDifference(@Nullable Object expected) {
    if (expected instanceof StructType schema) {
      return SparkComparisons.compareSchemas(actual, schema, options);
    } else if (expected instanceof String ddl) {
      return findDifference(TestDataFrameFactory.parseSchema(ddl));
    }
    throw createExpectedTypeError("a StructType or DDL", expected);
  }
}
