package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/**
 * Makes Python workers import PySpark from its directory. From pyspark.zip they compile it again
 * for each context, and before Spark 4.2 they read the index of that zip and of Spark's jar many
 * times a task.
 */
@EnabledBy(Setting.WORKER_IMPORTS)
final class WorkerImportPathRewriter {
  private WorkerImportPathRewriter() {}

  @Hook(type = "org.apache.spark.api.python.PythonUtils$", after = "sparkPythonPath")
  static synchronized void replacePythonPath(Call call) throws IOException {
    String home = System.getenv("SPARK_HOME");
    if (home == null || !(call.result() instanceof String stockPath)) {
      return;
    }
    // With pip, Spark's home is the package itself.
    Path pyspark = Path.of(home).toAbsolutePath();
    if (!isPysparkPackage(pyspark)) {
      pyspark = pyspark.resolve("python/pyspark");
    }
    if (!isPysparkPackage(pyspark)) {
      StokerRuntime.logNote(
          Setting.WORKER_IMPORTS.key() + " is disabled: SPARK_HOME has no pyspark directory.");
      return;
    }
    StringJoiner path = new StringJoiner(File.pathSeparator);
    path.add(createDirectoryWithPysparkSymlink(pyspark).toString());
    for (String entry : stockPath.split(File.pathSeparator, -1)) {
      if (!entry.matches(".*/(pyspark\\.zip|spark-core_[^/]*\\.jar)")) {
        path.add(entry);
      }
    }
    call.setResult(path.toString());
  }

  private static boolean isPysparkPackage(Path directory) {
    return Files.exists(directory.resolve("worker.py"));
  }

  /** A directory that holds only PySpark, so that its sibling packages do not shadow the user's. */
  private static Path createDirectoryWithPysparkSymlink(Path pyspark) throws IOException {
    Path directory = TestRun.get().getTempDirectory().resolve("worker-path");
    if (!Files.exists(directory)) {
      Files.createSymbolicLink(Files.createDirectory(directory).resolve("pyspark"), pyspark);
    }
    return directory;
  }
}
