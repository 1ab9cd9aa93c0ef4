package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Scopes for TestNG 7. It can interleave classes, so a class is suspended between its methods. */
final class TestNgScopeHooks {
  /** The classes moved to this package in TestNG 7.5. */
  private static final String INVOKERS = "org.testng.internal.invokers.";

  private static final String INTERNAL = "org.testng.internal.";
  private static final int FAILURE_STATUS = 2;
  private static final int SKIP_STATUS = 3;

  /** Keyed by {@code ITestClass}. */
  private static final Map<Object, Scope> CLASS_SCOPES = new ConcurrentHashMap<>();

  private static final ThreadLocal<Boolean> IS_LAST_METHOD_OF_CLASS = new ThreadLocal<>();

  private TestNgScopeHooks() {}

  /** TestNG calls this before each test method, and runs {@code @BeforeClass} the first time. */
  @Hook(
      type = {INVOKERS + "TestMethodWorker", INTERNAL + "TestMethodWorker"},
      before = "invokeBeforeClassMethods")
  static void openClassScope(Call call) throws ReflectiveOperationException {
    Object testClass = call.getArgument(0);
    String name = (String) invokeGetter(testClass, "getName");
    CLASS_SCOPES.computeIfAbsent(
        testClass,
        key -> {
          Scope scope = Scopes.open(name, false, Scope.RUN);
          call.setState(scope);
          return scope;
        });
  }

  @AlwaysEnabled
  @Hook(
      type = {INVOKERS + "TestMethodWorker", INTERNAL + "TestMethodWorker"},
      after = "invokeBeforeClassMethods")
  static void suspendClassScope(Call call) {
    if (call.getState() instanceof Scope scope) {
      Scopes.suspend(scope);
    }
  }

  @Hook(type = "org.testng.ClassMethodMap", after = "removeAndCheckIfLast")
  static void recordWhetherLastMethod(Call call) {
    IS_LAST_METHOD_OF_CLASS.set(Boolean.TRUE.equals(call.result()));
  }

  @Hook(
      type = {INVOKERS + "TestMethodWorker", INTERNAL + "TestMethodWorker"},
      after = "invokeAfterClassMethods")
  static void closeClassScopeAfterLastMethod(Call call) {
    if (Boolean.TRUE.equals(IS_LAST_METHOD_OF_CLASS.get())) {
      closeClassScope(call.getArgument(0));
    }
    IS_LAST_METHOD_OF_CLASS.remove();
  }

  /** Closes the classes whose last method never ran. */
  @AlwaysEnabled
  @Hook(type = "org.testng.TestRunner", after = "run")
  static void closeRemainingClassScopes(Call call) throws ReflectiveOperationException {
    ((Collection<?>) invokeGetter(call.getTarget(), "getTestClasses"))
        .forEach(TestNgScopeHooks::closeClassScope);
  }

  /** The call includes {@code @BeforeMethod} and {@code @AfterMethod}. */
  @Hook(
      type = {INVOKERS + "TestInvoker", INTERNAL + "TestInvoker"},
      before = "invokeMethod")
  static void openTestScope(Call call) throws ReflectiveOperationException {
    Object arguments = call.getArgument(0);
    Object method = invokeGetter(arguments, "getTestMethod");
    String name = (String) invokeGetter(method, "getQualifiedName");
    if ((Boolean) invokeGetter(method, "isDataDriven")) {
      name += "[" + invokeGetter(arguments, "getParametersIndex") + "]";
    }
    call.setState(Scopes.open(name, true, CLASS_SCOPES.get(invokeGetter(method, "getTestClass"))));
  }

  @AlwaysEnabled
  @Hook(
      type = {INVOKERS + "TestInvoker", INTERNAL + "TestInvoker"},
      after = "invokeMethod")
  static void closeTestScope(Call call) throws ReflectiveOperationException {
    Object result = call.result();
    if (call.getState() instanceof Scope scope && result != null) {
      int status = (Integer) invokeGetter(result, "getStatus");
      if (status == FAILURE_STATUS) {
        scope.fail((Throwable) invokeGetter(result, "getThrowable"));
      } else if (status == SKIP_STATUS) {
        scope.skip();
      }
    }
    RunnerCallScopeTracker.closeCallScope(call);
  }

  private static void closeClassScope(Object testClass) {
    Scope scope = CLASS_SCOPES.remove(testClass);
    if (scope != null) {
      Scopes.close(scope);
    }
  }
}
