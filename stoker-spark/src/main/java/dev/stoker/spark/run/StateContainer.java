package dev.stoker.spark.run;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Holds the mutable state that shares one lifetime, as one instance per class. A container is
 * replaced as a whole, and never cleared.
 */
public final class StateContainer {
  private final Map<Class<?>, Object> stateByType = new ConcurrentHashMap<>();

  /** Creates the state on first use. {@code factory} may run twice, so it must have no effect. */
  public <T> T get(Class<T> type, Supplier<T> factory) {
    Object state = stateByType.get(type);
    if (state == null) {
      // Not computeIfAbsent, since a factory may get other state.
      stateByType.putIfAbsent(type, factory.get());
      state = stateByType.get(type);
    }
    return type.cast(state);
  }
}
