package dev.stoker.agent.runner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Optional;

/**
 * Scopes that last for one call, for runners that pass through several layers for one class.
 *
 * <p>A hook that closes a scope is {@link dev.stoker.bridge.AlwaysEnabled}: a journal that ends
 * with an open scope is reported as a crash.
 */
final class RunnerCallScopeTracker {
  private RunnerCallScopeTracker() {}

  /** Opens a class's scope, unless an outer layer has done so or one of its tests is running. */
  static void openClassScope(Call call, String className) {
    Scope current = Scopes.getCurrent();
    if (current == null || !(current.isTest() || current.name().equals(className))) {
      call.setState(Scopes.open(className, false, null));
    }
  }

  /** Closes the scope that is the state of {@code call}, if there is one. */
  static void closeCallScope(Call call) {
    Scope scope = call.getState();
    if (scope != null) {
      closeScope(scope, call);
    }
  }

  /** Closes {@code scope}, as failed if {@code call} threw. */
  static void closeScope(Scope scope, Call call) {
    if (call.getError() != null) {
      scope.fail(call.getError());
    }
    Scopes.close(scope);
  }

  static Optional<Scope> findRunningTest() {
    return Optional.ofNullable(Scopes.getCurrent()).filter(Scope::isTest);
  }
}
