package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;
import static dev.stoker.agent.reflect.ReflectiveAccessor.readField;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;

/** Scopes for JUnit 4, also when the vintage engine runs it. */
final class JUnit4ScopeHooks {
  private static final String RUNNER = "org.junit.runners.ParentRunner";

  /** Runners and build tools subclass RunNotifier, but each test reports through one of these. */
  private static final String NOTIFIER = "org.junit.internal.runners.model.EachTestNotifier";

  private JUnit4ScopeHooks() {}

  @Hook(type = RUNNER, before = "run")
  static void openClassScope(Call call) throws ReflectiveOperationException {
    Object description = invokeGetter(call.getTarget(), "getDescription");
    RunnerCallScopeTracker.openClassScope(
        call, (String) invokeGetter(description, "getDisplayName"));
  }

  @AlwaysEnabled
  @Hook(type = RUNNER, after = "run")
  static void closeClassScope(Call call) {
    RunnerCallScopeTracker.closeCallScope(call);
  }

  @Hook(type = NOTIFIER, after = "fireTestStarted")
  static void openTestScope(Call call) throws ReflectiveOperationException {
    Scopes.open(formatTestName(readField(call.getTarget(), "description")), true, null);
  }

  /** {@code description} is an {@code org.junit.runner.Description}. */
  static String formatTestName(Object description) throws ReflectiveOperationException {
    return invokeGetter(description, "getClassName")
        + "."
        + invokeGetter(description, "getMethodName");
  }

  @Hook(type = NOTIFIER, before = "addFailure")
  static void recordFailure(Call call) {
    RunnerCallScopeTracker.findRunningTest()
        .ifPresent(test -> test.fail(call.<Throwable>getArgument(0)));
  }

  @Hook(type = NOTIFIER, before = "addFailedAssumption")
  static void recordSkip(Call call) {
    RunnerCallScopeTracker.findRunningTest().ifPresent(Scope::skip);
  }

  @AlwaysEnabled
  @Hook(type = NOTIFIER, before = "fireTestFinished")
  static void closeTestScope(Call call) {
    RunnerCallScopeTracker.findRunningTest().ifPresent(Scopes::close);
  }
}
