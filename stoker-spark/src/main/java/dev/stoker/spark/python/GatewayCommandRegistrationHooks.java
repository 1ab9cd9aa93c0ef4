package dev.stoker.spark.python;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.crash.SessionSnapshotWriter;
import py4j.GatewayConnection;

/** Adds {@link RequestCommand} to PySpark's gateway. */
final class GatewayCommandRegistrationHooks {
  /** The plugin reads this system property first, since an unknown command drops the connection. */
  private static final String READY_PROPERTY = "stoker.gateway";

  private GatewayCommandRegistrationHooks() {}

  @Hook(type = "org.apache.spark.api.python.Py4JServer", before = "<init>")
  static void registerCommand(Call call) {
    if (System.setProperty(READY_PROPERTY, "ready") == null) {
      GatewayConnection.getBaseCommands().add(RequestCommand.class);
      SessionSnapshotWriter.enableSnapshots();
      System.setIn(WarmJvm.wrapStdinToBlockAtEof(System.in));
    }
  }
}
