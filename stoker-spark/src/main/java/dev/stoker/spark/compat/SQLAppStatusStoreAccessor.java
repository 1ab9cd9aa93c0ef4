package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;

/** The members of {@link SQLAppStatusStore} whose types depend on the Scala version. */
public final class SQLAppStatusStoreAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.execution.ui.SQLAppStatusStore";
  private static final ReflectiveSparkMember EXECUTIONS_LIST =
      ReflectiveSparkMember.method("executionsList", 0, CLASS_NAME);

  private SQLAppStatusStoreAccessor() {}

  public static List<SQLExecutionUIData> listExecutions(SQLAppStatusStore store) {
    return ScalaInterop.toJavaList(EXECUTIONS_LIST.invoke(store));
  }
}
