package dev.stoker.compare.testdata;

import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.value.ValueFormatter;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.types.StructType;

/** Parses a schema in Spark's DDL, such as {@code id int, tags array<string>}. */
public final class DdlParser {
  private DdlParser() {}

  public static StructType parseSchema(String ddl) {
    try {
      return StructType.fromDDL(ddl);
    } catch (Exception e) {
      // Scala does not declare this checked exception, so Java cannot catch it by its type.
      if (!(e instanceof AnalysisException)) {
        throw e;
      }
      String reason = String.valueOf(e.getMessage()).strip().lines().findFirst().orElse("");
      throw new InputValidationException(
          "Cannot parse schema " + ValueFormatter.quoteString(ddl.strip()) + ": " + reason);
    }
  }
}
