package dev.stoker.spark.crash;

import dev.stoker.core.Json;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.run.CatalogLocationSettings;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.SessionRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Writes the snapshot from which the pytest plugin restores the session after a crash. */
public final class SessionSnapshotWriter {
  private record Snapshot(
      Map<String, String> contextConf,
      Map<String, String> sessionConf,
      @Nullable String checkpointDirectory,
      long maxRestarts) {}

  private volatile boolean hasGateway;
  private volatile boolean isRestorable;
  private volatile Map<String, String> userContextConf = Map.of();

  private SessionSnapshotWriter() {}

  private static SessionSnapshotWriter getState() {
    return StokerRuntime.getJvmState().get(SessionSnapshotWriter.class, SessionSnapshotWriter::new);
  }

  /** Snapshots are written only in a JVM that PySpark started. */
  public static void enableSnapshots() {
    getState().hasGateway = true;
  }

  /** Whether the pytest plugin will replace this JVM after a crash. */
  public static boolean isRestorable() {
    return getState().isRestorable;
  }

  public static void markRestorable() {
    getState().isRestorable = true;
  }

  public static void onContextStarted(@Nullable SparkConf userConf) {
    getState().userContextConf = userConf == null ? Map.of() : SparkConfReader.toMap(userConf);
    writeSnapshot();
  }

  /** Called between scopes, so that the changes of a crashing test are not restored. */
  public static void writeSnapshotIfChanged() {
    if (SessionRegistry.getAndClearSessionChangedFlag()) {
      writeSnapshot();
    }
  }

  public static void writeSnapshot() {
    TestRun run = TestRun.get();
    SparkContext context = run.getContext();
    if (context == null || !getState().hasGateway) {
      return;
    }
    boolean containsCrashes = StokerRuntime.getSettings().isEnabled(Setting.CONTAIN_CRASHES);
    Snapshot snapshot =
        new Snapshot(
            getState().userContextConf,
            getSessionOverrides(context),
            // Spark appends a subdirectory to the one that the user set.
            context.checkpointDir().isEmpty()
                ? null
                : context.checkpointDir().get().replaceFirst("/[^/]+$", ""),
            containsCrashes ? StokerRuntime.getSettings().getLong(Setting.MAX_RESTARTS) : 0);
    try {
      Path file = run.getRunDirectory().getSessionSnapshotFile(run.getJournal().id());
      Path temporaryFile = Files.writeString(Path.of(file + ".new"), Json.toCompactJson(snapshot));
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      StokerRuntime.logInternalError("session snapshot", e);
    }
  }

  private static Map<String, String> getSessionOverrides(SparkContext context) {
    SparkSession session = SessionRegistry.findDefaultSession();
    Map<String, String> overrides = new HashMap<>();
    if (session != null && SessionRegistry.hasSessionState(session)) {
      overrides.putAll(session.sessionState().conf().settings());
      overrides.entrySet().removeAll(SparkConfReader.toMap(context.conf()).entrySet());
      // Spark rewrites this value as a URI, so it differs from the context's.
      String warehouseKey = CatalogLocationSettings.WAREHOUSE_KEY;
      if (TestRun.get().isInTempDirectory(overrides.getOrDefault(warehouseKey, "/"))) {
        overrides.remove(warehouseKey);
      }
    }
    return overrides;
  }
}
