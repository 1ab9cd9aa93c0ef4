package dev.stoker.spark.warm;

import dev.stoker.core.Bytes;
import dev.stoker.core.RunDirectory;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Does for one run what the start and the exit of its own JVM would have done. */
public final class SparkRunResetter {
  /** Spark's own classes take about a third of this. */
  private static final long MAX_METASPACE_BYTES = 512 * Bytes.MB;

  private SparkRunResetter() {}

  /** Points this JVM at the directory and the settings of another run. */
  public static void switchToRunDirectory(Path runDirectory) {
    System.setProperty(RunDirectory.PATH_PROPERTY, runDirectory.toString());
    TestRun.get().switchToRunDirectory(new RunDirectory(runDirectory));
    StokerRuntime.resolveSettings(Map.of(), error -> {});
  }

  public static void stopSparkAndDeleteRunStorage() throws IOException {
    SparkContext context = TestRun.get().getContext();
    if (context != null) {
      context.stop();
    }
    SparkSession.clearDefaultSession();
    FileSystem.closeAll();
    TestRun.get().runEndOfRunTasksAndDeleteStorage();
  }

  /** Collects garbage, and returns why this JVM can serve no further run, or null if it can. */
  public static @Nullable String findExitReason() {
    if (OpenDerbyDatabaseDetector.isAnyOpenOutsideTempDirectory()) {
      return "the last run opened a Derby database, which a kept JVM would lock";
    }
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 3) {
      return "the last run left over a third of the heap in use";
    }
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage usage = pool.getUsage();
      long limit =
          usage.getMax() < 0
              ? MAX_METASPACE_BYTES
              : Math.min(MAX_METASPACE_BYTES, usage.getMax() * 2 / 3);
      if (pool.getName().equals("Metaspace") && usage.getUsed() > limit) {
        return "earlier runs left over " + Bytes.formatSize(limit) + " of metaspace in use";
      }
    }
    return null;
  }
}
