package dev.stoker.spark.session;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.UsageException;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.track.ScopeCleaner;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One scope as a client of the shared context. Its static settings restart the context, once no
 * other client needs the old one. Its runtime settings apply to its session.
 */
final class SharedContextClient {
  static final Object LOCK = new Object();

  /** Has the lifetime of {@link SparkScope}'s registry. */
  private static final class Registry {
    final Map<Scope, SharedContextClient> openClients = new ConcurrentHashMap<>();
  }

  private final Scope scope;
  private final @Nullable SharedContextClient parent;
  private final boolean isolated;
  private final Thread thread = Thread.currentThread();
  private final Map<String, String> staticSettings = new TreeMap<>();
  private final Map<String, String> runtimeSettings = new HashMap<>();
  private @Nullable SessionHandle sessionHandle;

  /** Whether user code holds the session, which a context restart would invalidate. */
  private boolean isSessionInUse;

  SharedContextClient(Scope scope, @Nullable SharedContextClient parent, boolean isolated) {
    this.scope = scope;
    this.parent = parent;
    this.isolated = isolated;
    if (parent != null) {
      staticSettings.putAll(parent.staticSettings);
    }
    getOpenClients().put(scope, this);
  }

  void setConf(String key, String value) {
    synchronized (LOCK) {
      if (SparkContextManager.isStaticKey(key)) {
        staticSettings.put(key, value);
      } else {
        runtimeSettings.put(key, value);
        if (sessionHandle != null) {
          sessionHandle.setConf(key, value);
        }
      }
    }
  }

  Map<String, String> getStaticSettings() {
    return Map.copyOf(staticSettings);
  }

  SparkSession acquireSession() {
    synchronized (LOCK) {
      activate();
      isSessionInUse = true;
      return getOrCreateHandle().getSession();
    }
  }

  void activate() {
    synchronized (LOCK) {
      waitUntilContextCanRestart();
      if (needsNewContext()) {
        SparkContextManager.restartContext(getStaticSettings());
      }
      SparkSession session = getOrCreateHandle().getSession();
      SparkSession.setActiveSession(session);
      if (mayRunConcurrently()) {
        ScopeResolver.bindScopeToLocalProperty(
            session.sparkContext(), Scopes.getScopeOwningNewResources());
      }
    }
  }

  /**
   * Whether no context with this scope's static settings is running. Records a note if they cause
   * the restart.
   */
  boolean needsNewContext() {
    boolean isRunning = SparkContextManager.findRunningContext() != null;
    if (isRunning && staticSettings.equals(SparkContextManager.getStaticSettings())) {
      return false;
    } else if (isRunning && !SparkContextManager.isContextStartedByStoker()) {
      throw new UsageException(
          findDifferingStaticSettingKey()
              + " takes a new context, but a context that the suite created is still running.");
    } else if (!staticSettings.isEmpty()) {
      SharedContextClient declarer = this;
      while (declarer.parent != null && declarer.parent.staticSettings.equals(staticSettings)) {
        declarer = declarer.parent;
      }
      String keys = String.join(", ", staticSettings.keySet());
      StokerRuntime.logNote(declarer.scope.name() + " got a new context, for " + keys + ".");
    }
    return true;
  }

  /** If the running context has other static settings, waits until no client needs it. */
  private void waitUntilContextCanRestart() {
    while (SparkContextManager.isContextStartedByStoker()
        && !staticSettings.equals(SparkContextManager.getStaticSettings())) {
      var blockers = getOpenClients().values().stream().filter(this::isRestartBlockedBy).toList();
      if (blockers.isEmpty()) {
        return;
      } else if (blockers.stream()
          .anyMatch(client -> client.thread == thread || isNestedIn(client))) {
        throw new UsageException(
            findDifferingStaticSettingKey()
                + " takes a new context, but the session of the old one is already in use:"
                + " give the setting to a class of its own.");
      }
      try {
        LOCK.wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for a new context.", e);
      }
    }
  }

  private static Map<Scope, SharedContextClient> getOpenClients() {
    return StokerRuntime.getJvmState().get(Registry.class, Registry::new).openClients;
  }

  /** Whether a restart for this client would stop a session that {@code other} still needs. */
  private boolean isRestartBlockedBy(SharedContextClient other) {
    boolean needsSession = other.isSessionInUse || (other != this && other.scope.isTest());
    return needsSession && other.sessionHandle != null && other.sessionHandle.isContextRunning();
  }

  private boolean mayRunConcurrently() {
    return isolated || (parent != null && parent.mayRunConcurrently());
  }

  private boolean isNestedIn(SharedContextClient ancestor) {
    return this == ancestor || (parent != null && parent.isNestedIn(ancestor));
  }

  private String findDifferingStaticSettingKey() {
    Map<String, String> runningSettings = SparkContextManager.getStaticSettings();
    return Stream.concat(staticSettings.keySet().stream(), runningSettings.keySet().stream())
        .filter(key -> !staticSettings.getOrDefault(key, "").equals(runningSettings.get(key)))
        .findFirst()
        .orElse("A setting");
  }

  private SessionHandle getOrCreateHandle() {
    if (sessionHandle == null || !sessionHandle.isContextRunning()) {
      SparkScope.registerScopeListener();
      SparkSession parentSession =
          parent == null
              ? SparkContextManager.getRootSession()
              : parent.getOrCreateHandle().getSession();
      sessionHandle = new SessionHandle(parentSession, isolated ? scope : null);
      runtimeSettings.forEach(sessionHandle::setConf);
      ScopeCleaner.markAsUsingManagedSession(scope);
    }
    return sessionHandle;
  }

  /** Releases the session, and wakes the clients that wait to restart the context. */
  void close() {
    synchronized (LOCK) {
      getOpenClients().remove(scope);
      ScopeResolver.unbindScope(scope);
      LOCK.notifyAll();
      if (sessionHandle != null) {
        sessionHandle.close();
      }
      if (parent != null
          && parent.sessionHandle != null
          && parent.thread == thread
          && mayRunConcurrently()) {
        ScopeResolver.bindScopeToLocalProperty(
            parent.sessionHandle.getSession().sparkContext(), parent.scope);
      }
    }
  }
}
