package dev.stoker.spark.track;

import dev.stoker.bridge.Scope;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.run.UserCallSite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** Records which scope owns each resource of the running context. */
final class ResourceRegistry {
  /** Compares {@code container} by identity, because equality of plans is expensive. */
  record Key(Object container, String name) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && key.container == container && key.name.equals(name);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(container) * 31 + name.hashCode();
    }
  }

  record Registration(TrackedResource resource, Scope owner, @Nullable UserCallSite site) {}

  interface Action<T, E extends Exception> {
    T run() throws E;
  }

  private static final ThreadLocal<Boolean> IS_UNTRACKED = ThreadLocal.withInitial(() -> false);

  private final Map<Scope, Map<Key, Registration>> registrationsByScope = new ConcurrentHashMap<>();
  private final Map<Scope, Set<Integer>> rddIdsByScope =
      Collections.synchronizedMap(new WeakHashMap<>());

  private ResourceRegistry() {}

  /** Returns the registry of the running context. A context's resources end with it. */
  static ResourceRegistry getInstance() {
    return StokerRuntime.getContextState().get(ResourceRegistry.class, ResourceRegistry::new);
  }

  void recordRddCreation(int rddId) {
    Scope creator = ScopeResolver.getCurrentScope();
    if (creator != Scope.RUN) {
      rddIdsByScope.computeIfAbsent(creator, scope -> ConcurrentHashMap.newKeySet()).add(rddId);
    }
  }

  /**
   * Another scope's RDD may outlive this one, and cannot be recomputed without its checkpoint. The
   * order of ids does not tell: pytest sets up a shared fixture inside its first test.
   */
  boolean isCreatedInCurrentScope(RDD<?> rdd) {
    return rddIdsByScope.getOrDefault(ScopeResolver.getCurrentScope(), Set.of()).contains(rdd.id());
  }

  /**
   * Registers a resource for the current scope, unless that has one under {@code key} already.
   * Returns the registered resource, or null if the change is not tracked.
   */
  @Nullable TrackedResource register(
      Key key, CallStack callStack, Supplier<TrackedResource> factory) {
    if (IS_UNTRACKED.get()) {
      return null;
    }
    Scope owner = callStack.isInInitializer() ? Scope.RUN : ScopeResolver.getCurrentScope();
    Registration registration =
        new Registration(factory.get(), owner, callStack.findUserCallSite());
    if (owner == Scope.RUN && registration.resource() instanceof TrackedSessionValue) {
      // The run scope never closes, so the original value would never be restored.
      return null;
    }
    Map<Key, Registration> registrations =
        registrationsByScope.computeIfAbsent(
            owner, scope -> Collections.synchronizedMap(new LinkedHashMap<>()));
    Registration existing = registrations.putIfAbsent(key, registration);
    return (existing == null ? registration : existing).resource();
  }

  /** Returns the {@link Key#container} of each of the scope's resources. */
  List<Object> getResourceContainersOfScope(Scope scope) {
    return List.copyOf(registrationsByScope.getOrDefault(scope, Map.of()).keySet()).stream()
        .map(Key::container)
        .toList();
  }

  boolean isOwnedByCurrentScope(Key key) {
    return registrationsByScope
        .getOrDefault(ScopeResolver.getCurrentScope(), Map.of())
        .containsKey(key);
  }

  boolean isOwnedByAnyScope(Key key) {
    return registrationsByScope.values().stream()
        .anyMatch(registrations -> registrations.containsKey(key));
  }

  /** Removes the scope's registrations, and returns them, newest first. */
  List<Registration> removeScope(Scope scope) {
    rddIdsByScope.remove(scope);
    Map<Key, Registration> registrations = registrationsByScope.remove(scope);
    List<Registration> removed =
        new ArrayList<>(registrations == null ? List.of() : registrations.values());
    Collections.reverse(removed);
    return removed;
  }

  /** Returns the caches of open scopes that have not been unpersisted. */
  List<Registration> getLiveCachesOfOpenScopes() {
    List<Registration> caches = new ArrayList<>();
    registrationsByScope.forEach(
        (owner, registrations) -> {
          // The run scope never closes, so its unpersisted caches are pruned here. A test's are
          // not: Spark may be just about to register one.
          if (owner == Scope.RUN) {
            registrations
                .values()
                .removeIf(
                    registration ->
                        registration.resource() instanceof TrackedCache
                            && !isPresentCache(registration));
          }
          new ArrayList<>(registrations.values())
              .stream().filter(ResourceRegistry::isPresentCache).forEach(caches::add);
        });
    return caches;
  }

  /**
   * Journals the name of a new view, table or function, which later tests lose if this JVM crashes.
   */
  static void writeCreatedObjectNameToJournal(String name) {
    TestRun.get().getJournal().append(entry -> entry.made = name);
  }

  /** Runs {@code action} without registering what it creates or changes on this thread. */
  static <T, E extends Exception> T runUntracked(Action<T, E> action) throws E {
    IS_UNTRACKED.set(true);
    try {
      return action.run();
    } finally {
      IS_UNTRACKED.set(false);
    }
  }

  private static boolean isPresentCache(Registration registration) {
    return registration.resource() instanceof TrackedCache cache && cache.isPresent();
  }
}
