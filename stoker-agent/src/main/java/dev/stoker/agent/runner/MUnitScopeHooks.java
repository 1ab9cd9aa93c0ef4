package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;
import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeMethod;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Scopes for MUnit, whose tests are futures that may start and end on any thread. */
final class MUnitScopeHooks {
  private static final String RUNNER = "munit.MUnitRunner";
  private static final Map<Object, Scope> SUITE_SCOPES_BY_RUNNER = new ConcurrentHashMap<>();

  private MUnitScopeHooks() {}

  @Hook(type = RUNNER, before = "run")
  static void openSuiteScope(Call call) throws ReflectiveOperationException {
    Class<?> suiteClass = (Class<?>) invokeGetter(call.getTarget(), "cls");
    RunnerCallScopeTracker.openClassScope(call, suiteClass.getName());
    SUITE_SCOPES_BY_RUNNER.put(call.getTarget(), Scopes.getScopeOwningNewResources());
  }

  @AlwaysEnabled
  @Hook(type = RUNNER, after = "run")
  static void closeSuiteScope(Call call) {
    SUITE_SCOPES_BY_RUNNER.remove(call.<Object>getTarget());
    RunnerCallScopeTracker.closeCallScope(call);
  }

  /** The body includes beforeEach and afterEach. */
  @Hook(type = RUNNER, before = "runTestBody")
  static void openTestScope(Call call) throws ReflectiveOperationException {
    String name = JUnit4ScopeHooks.formatTestName(call.getArgument(1));
    call.setState(Scopes.open(name, true, SUITE_SCOPES_BY_RUNNER.get(call.<Object>getTarget())));
  }

  @AlwaysEnabled
  @Hook(type = RUNNER, after = "runTestBody")
  static void closeTestScopeWhenCompleted(Call call) throws ReflectiveOperationException {
    Scope scope = call.getState();
    Object future = call.result();
    if (scope == null || future == null) {
      RunnerCallScopeTracker.closeCallScope(call);
    } else if ((Boolean) invokeGetter(future, "isCompleted")) {
      closeWithOutcome(scope, invokeGetter(invokeGetter(future, "value"), "get"));
    } else {
      Scopes.unbindFromThread(scope);
      Object closeScope =
          ScalaProxies.createFunction(
              future,
              1,
              arguments -> {
                closeWithOutcome(scope, arguments[0]);
                return arguments[0];
              });
      // The next test waits for the returned future, so it starts after this scope has closed.
      call.setResult(
          invokeMethod(
              future, "transform", closeScope, ScalaProxies.createDirectExecutionContext(future)));
    }
  }

  /** {@code outcome} is a {@code scala.util.Try}. */
  private static void closeWithOutcome(Scope scope, Object outcome)
      throws ReflectiveOperationException {
    if ((Boolean) invokeGetter(outcome, "isFailure")) {
      Throwable error = (Throwable) invokeGetter(outcome, "exception");
      if (error.getClass().getName().endsWith(".AssumptionViolatedException")) {
        scope.skip();
      } else {
        scope.fail(error);
      }
    }
    Scopes.close(scope);
  }
}
