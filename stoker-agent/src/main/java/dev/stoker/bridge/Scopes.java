package dev.stoker.bridge;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tracks the running scopes and their threads. A scope can open before Spark is loaded. */
public final class Scopes {
  private static final ThreadLocal<Scope> CURRENT = new ThreadLocal<>();
  private static final List<Scope> RUNNING = new CopyOnWriteArrayList<>();
  private static final List<ScopeListener> LISTENERS = new CopyOnWriteArrayList<>();

  private static volatile @Nullable ScopeListener fallbackListener;

  private Scopes() {}

  /** Opens a scope on this thread. The default parent is the thread's current scope. */
  public static Scope open(String name, boolean test, @Nullable Scope parent) {
    Scope previous = CURRENT.get();
    Scope scope = new Scope(name, test, parent == null ? previous : parent);
    scope.previousOnThread = previous;
    CURRENT.set(scope);
    RUNNING.add(scope);
    notifyListeners(listener -> listener.opened(scope));
    return scope;
  }

  /** Stops attributing new resources to {@code scope}, which stays open, as a fixture does. */
  public static void suspend(Scope scope) {
    RUNNING.remove(scope);
    if (CURRENT.get() == scope) {
      CURRENT.set(scope.previousOnThread == null ? Scope.RUN : scope.previousOnThread);
    }
  }

  /** Leaves {@code scope} running without this thread, for a test that ends asynchronously. */
  public static void unbindFromThread(Scope scope) {
    if (CURRENT.get() == scope) {
      CURRENT.set(scope.previousOnThread);
    }
  }

  /** Attributes this thread's resources to the run, whichever tests other threads are running. */
  public static void bindThreadToRun() {
    CURRENT.set(Scope.RUN);
  }

  public static void close(Scope scope) {
    try {
      notifyListeners(listener -> listener.closed(scope));
    } finally {
      suspend(scope);
    }
  }

  /** This thread's current scope, or null if no scope was ever opened on it. */
  public static @Nullable Scope getCurrent() {
    return CURRENT.get();
  }

  /** Whether a class, fixture or test is running on any thread. */
  public static boolean isAnyRunning() {
    return !RUNNING.isEmpty();
  }

  /** Whether a class, fixture or test is running on this thread. */
  public static boolean isRunningOnThisThread() {
    return RUNNING.contains(CURRENT.get());
  }

  /** The owner of new resources: this thread's scope, else the innermost one if it is unique. */
  public static Scope getScopeOwningNewResources() {
    Scope current = CURRENT.get();
    if (current != null) {
      return current;
    }
    List<Scope> innermost = new ArrayList<>(RUNNING);
    for (Scope scope : RUNNING) {
      innermost.remove(scope.parent());
    }
    return innermost.size() == 1 ? innermost.get(0) : Scope.RUN;
  }

  /**
   * The name of the test that contains {@link #getScopeOwningNewResources}, else the owner's own;
   * null for the run.
   */
  public static @Nullable String getCurrentName() {
    Scope owner = getScopeOwningNewResources();
    for (Scope scope = owner; scope != null; scope = scope.parent()) {
      if (scope.isTest()) {
        return scope.name();
      }
    }
    return owner == Scope.RUN ? null : owner.name();
  }

  /** Adds a listener, and notifies it of the scopes that are already running. */
  public static void addListener(ScopeListener listener) {
    LISTENERS.add(listener);
    RUNNING.forEach(listener::opened);
  }

  /** Sets the listener that is notified for as long as no other has been added. */
  public static void setFallbackListener(ScopeListener listener) {
    fallbackListener = listener;
  }

  private static void notifyListeners(Consumer<ScopeListener> event) {
    ScopeListener fallback = fallbackListener;
    for (ScopeListener listener :
        LISTENERS.isEmpty() && fallback != null ? List.of(fallback) : LISTENERS) {
      try {
        event.accept(listener);
      } catch (Throwable error) {
        DiagnosticLog.logError(
            "Stoker's scope listener " + listener.getClass().getName() + " failed", error);
      }
    }
  }
}
