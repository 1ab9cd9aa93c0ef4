package dev.stoker.spark.session;

import dev.stoker.bridge.Scope;
import dev.stoker.spark.track.ScopeCleaner;
import dev.stoker.spark.track.SessionRegistry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * One scope's use of a session: the parent scope's session with overridden settings, or an isolated
 * clone of it.
 */
final class SessionHandle {
  private final SparkSession parentSession;
  private final SparkSession session;
  private final @Nullable Path warehouse;
  private final Map<String, Optional<String>> originalSettings = new HashMap<>();

  /** Clones {@code parentSession} for {@code cloneOwner}, or shares it if that is null. */
  SessionHandle(SparkSession parentSession, @Nullable Scope cloneOwner) {
    this.parentSession = parentSession;
    if (cloneOwner == null) {
      warehouse = null;
      session = parentSession;
    } else {
      warehouse = SparkContextManager.createTempDirectory("warehouse-");
      session = SessionCloner.cloneIsolated(parentSession, warehouse);
      SessionRegistry.registerClone(session, cloneOwner);
    }
  }

  SparkSession getSession() {
    return session;
  }

  boolean isContextRunning() {
    return !session.sparkContext().isStopped();
  }

  void setConf(String key, String value) {
    SQLConf conf = session.sessionState().conf();
    originalSettings.putIfAbsent(key, Optional.ofNullable(conf.settings().get(key)));
    ScopeCleaner.runUntracked(
        () ->
            conf.setConfString(key, SparkContextManager.expandScratchDirectoryPlaceholder(value)));
  }

  void close() {
    if (warehouse != null) {
      SparkSession.setActiveSession(parentSession);
      FileUtil.fullyDelete(warehouse.toFile());
    } else if (!originalSettings.isEmpty()) {
      Map<String, String> settings = session.sessionState().conf().settings();
      originalSettings.forEach(
          (key, original) -> settings.compute(key, (k, current) -> original.orElse(null)));
    }
  }
}
