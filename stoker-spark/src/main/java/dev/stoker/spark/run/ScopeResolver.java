package dev.stoker.spark.run;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the scope that the current thread works for. Parallel tests are distinguished by a local
 * property, which Spark propagates to the broadcast, shuffle and streaming threads of a query.
 */
public final class ScopeResolver {
  private static final String SCOPE_ID_PROPERTY = "stoker.scope";

  private final AtomicLong lastScopeId = new AtomicLong();
  private final Map<String, Scope> scopesById = new ConcurrentHashMap<>();

  private ScopeResolver() {}

  public static Scope getCurrentScope() {
    Scope boundScope = findBoundScope();
    return boundScope == null ? Scopes.getScopeOwningNewResources() : boundScope;
  }

  /** Returns the name of the running test, or else of its class or fixture. */
  static @Nullable String getCurrentName() {
    Scope boundScope = findBoundScope();
    return boundScope == null ? Scopes.getCurrentName() : boundScope.name();
  }

  /** Binds {@code scope} to the threads that inherit this thread's local properties. */
  public static void bindScopeToLocalProperty(SparkContext context, Scope scope) {
    ScopeResolver resolver = getInstance();
    String scopeId = String.valueOf(resolver.lastScopeId.incrementAndGet());
    resolver.scopesById.put(scopeId, scope);
    context.setLocalProperty(SCOPE_ID_PROPERTY, scopeId);
  }

  public static void unbindScope(Scope scope) {
    getInstance().scopesById.values().removeIf(boundScope -> boundScope == scope);
  }

  private static @Nullable Scope findBoundScope() {
    Map<String, Scope> scopesById = getInstance().scopesById;
    SparkContext context = scopesById.isEmpty() ? null : TestRun.get().getContext();
    if (context == null || Scopes.getCurrent() != null) {
      return null;
    }
    String scopeId = context.getLocalProperty(SCOPE_ID_PROPERTY);
    return scopeId == null ? null : scopesById.get(scopeId);
  }

  private static ScopeResolver getInstance() {
    return StokerRuntime.getContextState().get(ScopeResolver.class, ScopeResolver::new);
  }
}
