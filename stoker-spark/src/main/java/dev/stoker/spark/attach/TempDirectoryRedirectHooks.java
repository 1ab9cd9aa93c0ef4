package dev.stoker.spark.attach;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Moves Spark's temporary directories into Stoker's, which a later run deletes if this JVM is
 * killed.
 */
@EnabledBy(Setting.TEMP_DIRECTORIES)
final class TempDirectoryRedirectHooks {
  private TempDirectoryRedirectHooks() {}

  /**
   * Setting {@code spark.local.dir} would miss directories created before the context, and log a
   * warning.
   */
  @Hook(
      type = "org.apache.spark.network.util.JavaUtils",
      before = "createDirectory",
      descriptor = "\\(Ljava/lang/String;Ljava/lang/String;\\).*")
  static void redirectToRunTempDirectory(Call call) throws IOException {
    if (Path.of(call.<String>getArgument(0))
        .equals(Path.of(System.getProperty("java.io.tmpdir")))) {
      call.setArgument(0, TestRun.get().getTempDirectory().toString());
    }
  }
}
