package dev.stoker.spark.fast;

import dev.stoker.spark.run.TestRun;
import org.apache.spark.SparkContext;

/** Some fast paths hold only while the driver and its one executor share this JVM. */
final class LocalModeDetector {
  private LocalModeDetector() {}

  static boolean isLocalContextRunning() {
    SparkContext context = TestRun.get().getContext();
    return context != null && context.isLocal();
  }
}
