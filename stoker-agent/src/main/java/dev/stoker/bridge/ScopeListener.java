package dev.stoker.bridge;

/** Is notified on the runner's own thread, so it can clean up before the next test starts. */
public interface ScopeListener {
  void opened(Scope scope);

  void closed(Scope scope);
}
