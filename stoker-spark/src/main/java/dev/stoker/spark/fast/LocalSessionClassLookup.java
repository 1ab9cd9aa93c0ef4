package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.TaskSerializationAccessor;
import dev.stoker.spark.run.EnabledBy;
import java.io.File;
import java.net.URI;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEnv;
import scala.Option;

/**
 * In Spark 4 a session can have its own classes, so a task sends the driver a request for each name
 * that the code compiler tries. With a local master, this checks the driver's directory instead.
 */
@EnabledBy(Setting.SESSION_CLASSES)
final class LocalSessionClassLookup {
  private LocalSessionClassLookup() {}

  @Hook(type = "org.apache.spark.executor.ExecutorClassLoader", before = "findClassLocally")
  static void findClassLocally(Call call) {
    if (!LocalModeDetector.isLocalContextRunning()) {
      return;
    }
    URI classes = TaskSerializationAccessor.getClassUri(call.getTarget());
    RpcEnv driver = SparkEnv.get().rpcEnv();
    String[] parts = classes.getPath().split("/", 3);
    if (parts.length < 3 || !classes.toString().startsWith(driver.address().toSparkURL() + "/")) {
      return;
    }
    File served = TaskSerializationAccessor.getServedDirectories(driver.fileServer()).get(parts[1]);
    if (served != null && !new File(served, parts[2]).exists()) {
      call.setResult(Option.empty());
    }
  }
}
