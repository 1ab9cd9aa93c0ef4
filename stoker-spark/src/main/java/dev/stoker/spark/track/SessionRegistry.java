package dev.stoker.spark.track;

import dev.stoker.bridge.Scope;
import dev.stoker.spark.compat.SessionCatalogAccessor;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/**
 * Distinguishes the sessions that outlive a scope from Spark's internal clones and a test's
 * temporary sessions.
 */
public final class SessionRegistry {
  private record SessionEntry(WeakReference<SparkSession> session, Scope creator) {}

  /** Keyed weakly by each session's conf and function registries. */
  private final Map<Object, SessionEntry> entriesByComponent =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Map<Object, WeakReference<SparkSession>> clonesByCatalog =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final AtomicBoolean hasChanged = new AtomicBoolean();

  private SessionRegistry() {}

  /** Returns whether any session's settings may have changed since the last call. */
  public static boolean getAndClearSessionChangedFlag() {
    return getInstance().hasChanged.getAndSet(false);
  }

  public static @Nullable SparkSession findDefaultSession() {
    return SessionStateTrackingHooks.orNull(SparkSession.getDefaultSession());
  }

  /**
   * Whether the session's lazy state exists. Calling sessionState() would build it, which is slow.
   */
  public static boolean hasSessionState(SparkSession session) {
    Map<Object, SessionEntry> entries = getInstance().entriesByComponent;
    synchronized (entries) {
      return entries.values().stream().anyMatch(entry -> entry.session().get() == session);
    }
  }

  /** The SQL configuration of each session that has been built. */
  public static List<SQLConf> getSqlConfs() {
    Map<Object, SessionEntry> entries = getInstance().entriesByComponent;
    synchronized (entries) {
      return entries.keySet().stream()
          .filter(SQLConf.class::isInstance)
          .map(SQLConf.class::cast)
          .toList();
    }
  }

  static void markSessionStateChanged() {
    getInstance().hasChanged.set(true);
  }

  /** Registers an isolated clone, which has its own catalog and ends with {@code scope}. */
  public static void registerClone(SparkSession session, Scope scope) {
    register(session, session.sessionState(), scope);
    getInstance()
        .clonesByCatalog
        .put(session.sharedState().externalCatalog(), new WeakReference<>(session));
  }

  /** Returns the session in which to drop objects of the external {@code catalog}. */
  static @Nullable SparkSession findByExternalCatalog(Object catalog) {
    WeakReference<SparkSession> clone = getInstance().clonesByCatalog.get(catalog);
    return clone == null ? findDefaultSession() : clone.get();
  }

  static void register(SparkSession session, SessionState state, Scope scope) {
    SessionEntry entry = new SessionEntry(new WeakReference<>(session), scope);
    for (Object component :
        List.of(state.conf(), state.functionRegistry(), state.tableFunctionRegistry())) {
      getInstance().entriesByComponent.put(component, entry);
    }
    markSessionStateChanged();
  }

  /**
   * Returns the session of a conf or function registry, if that session outlives the current scope.
   */
  static @Nullable SparkSession findLongLivedSessionOwningComponent(Object component) {
    SessionEntry entry = getInstance().entriesByComponent.get(component);
    if (entry == null) {
      return null;
    }
    SparkSession session = entry.session().get();
    return entry.creator() != ScopeResolver.getCurrentScope() || session == findDefaultSession()
        ? session
        : null;
  }

  static @Nullable SparkSession findLongLivedSessionByCatalog(SessionCatalog catalog) {
    return findLongLivedSessionOwningComponent(SessionCatalogAccessor.getFunctionRegistry(catalog));
  }

  /**
   * Belongs to the JVM state, since a suite can still change a session whose context has stopped.
   */
  private static SessionRegistry getInstance() {
    return StokerRuntime.getJvmState().get(SessionRegistry.class, SessionRegistry::new);
  }
}
