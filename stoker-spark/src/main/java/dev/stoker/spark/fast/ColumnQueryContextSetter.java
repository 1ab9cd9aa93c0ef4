package dev.stoker.spark.fast;

import dev.stoker.spark.compat.PythonSupportAccessor;
import dev.stoker.spark.run.StokerRuntime;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Sets a Column's query context inside the JVM, for which PySpark 4 takes five round trips. */
final class ColumnQueryContextSetter {
  private static final String STACK_DEPTH_KEY = "spark.sql.stackTracesInDataFrameContext";

  private ColumnQueryContextSetter() {}

  /** {@code stack} has the user's source locations, innermost first, separated by NUL. */
  static void set(Object session, String operation, String stack) {
    try {
      if (PythonSupportAccessor.hasActiveSession()) {
        int depth = Integer.parseInt(((SparkSession) session).conf().get(STACK_DEPTH_KEY).strip());
        List<String> lines = Arrays.asList(stack.split("\0", depth + 1));
        String site = String.join("\n", lines.subList(0, Math.min(depth, lines.size())));
        PythonSupportAccessor.setOrigin(operation, site);
      } else {
        clear();
      }
    } catch (RuntimeException | LinkageError e) {
      StokerRuntime.logInternalError("query context for Python", e);
    }
  }

  static void clear() {
    PythonSupportAccessor.clearOrigin();
  }
}
