package dev.stoker.spark.fast;

import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** The fast paths that are called by the pytest plugin's requests rather than by hooks. */
public final class PythonFastPaths {
  private PythonFastPaths() {}

  /** {@code callSites} has the user's lines, innermost first, separated by NUL characters. */
  public static void setColumnOrigin(Object session, String operation, String callSites) {
    ColumnQueryContextSetter.set(session, operation, callSites);
  }

  public static void clearColumnOrigin() {
    ColumnQueryContextSetter.clear();
  }

  /** Returns the RDD of unpickled values, or null if a Python worker has to process them. */
  public static @Nullable JavaRDD<?> unpickleLocalRowsInJvm(JavaRDD<?> pickledBatches) {
    return PickledListDirectReader.unpickle(pickledBatches);
  }
}
