package dev.stoker.spark.attach;

import dev.stoker.spark.warm.SparkRunResetter;
import dev.stoker.spark.warm.StandardStreamRebinder;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the agent's warm JVM calls, by reflection, around each run of a build tool's fork. */
public final class WarmForkEntryPoint {
  private WarmForkEntryPoint() {}

  /** Returns false if this Spark version is not supported. */
  public static boolean beginRun(String runDirectory) {
    if (!AgentEntryPoint.isSupported()) {
      return false;
    }
    SparkRunResetter.switchToRunDirectory(Path.of(runDirectory));
    StandardStreamRebinder.beginRun();
    return true;
  }

  public static void endRun() throws IOException {
    SparkRunResetter.stopSparkAndDeleteRunStorage();
  }

  public static @Nullable String findExitReason() {
    return SparkRunResetter.findExitReason();
  }
}
