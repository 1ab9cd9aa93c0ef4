package dev.stoker.agent.runner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.RunDirectory;

/** Records that a JVM is a Spark Connect client, as the reason that it starts no context. */
final class ConnectClientHooks {
  private ConnectClientHooks() {}

  @Hook(type = "org.apache.spark.sql.connect.client.SparkConnectClient", after = "<init>")
  static void markRemoteServer(Call call) {
    RunDirectory.findCurrent().ifPresent(run -> run.getRemoteServerMarker().toFile().mkdir());
  }
}
