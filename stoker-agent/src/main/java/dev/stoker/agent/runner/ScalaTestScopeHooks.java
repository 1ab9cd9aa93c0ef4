package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;

import dev.stoker.agent.reflect.ReflectiveAccessor;
import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Scopes for ScalaTest. Its reporters run on another thread, so these hooks patch the engine. */
final class ScalaTestScopeHooks {
  private static final String ENGINE = "org.scalatest.SuperEngine";
  private static final String ASYNC_ENGINE = "org.scalatest.AsyncSuperEngine";
  private static final String BEFORE_AND_AFTER_ALL = "org.scalatest.BeforeAndAfterAll";
  private static final String SBT_TASK = "org.scalatest.tools.Framework$ScalaTestTask";

  private static final Map<String, Scope> OPEN_SCOPES = new ConcurrentHashMap<>();

  private ScalaTestScopeHooks() {}

  /** Under sbt the scope includes the suite's constructor, which may run parallel to others. */
  @Hook(type = SBT_TASK, before = "execute")
  static void openSuiteScopeInSbt(Call call) throws ReflectiveOperationException {
    Object taskDef = invokeGetter(call.getTarget(), "taskDef");
    RunnerCallScopeTracker.openClassScope(
        call, (String) invokeGetter(taskDef, "fullyQualifiedName"));
  }

  @Hook(type = BEFORE_AND_AFTER_ALL, before = "run")
  static void openSuiteScopeBeforeAll(Call call) {
    RunnerCallScopeTracker.openClassScope(call, call.getTarget().getClass().getName());
  }

  @Hook(
      type = {ENGINE, ASYNC_ENGINE},
      before = "runImpl")
  static void openSuiteScopeInEngine(Call call) {
    RunnerCallScopeTracker.openClassScope(call, call.getArgument(0).getClass().getName());
  }

  @AlwaysEnabled
  @Hook(
      type = {SBT_TASK, BEFORE_AND_AFTER_ALL, ENGINE, ASYNC_ENGINE},
      after = {"execute", "run", "runImpl"})
  static void closeSuiteScope(Call call) throws ReflectiveOperationException {
    Scope scope = call.getState();
    Object status = call.result();
    // sbt's task returns an array, after the suite has ended.
    if (scope == null || status == null || status.getClass().isArray()) {
      RunnerCallScopeTracker.closeCallScope(call);
    } else {
      closeWhenCompleted(scope, status);
    }
  }

  /** Wraps the suite's whole {@code runTest}, so the scope includes beforeEach and afterEach. */
  @Hook(
      type = {ENGINE, ASYNC_ENGINE},
      before = "runTestsImpl")
  static void wrapRunTestInTestScope(Call call) throws ReflectiveOperationException {
    Object suite = call.getArgument(0);
    Scope suiteScope = Scopes.getCurrent();
    int lastIndex = call.getArgumentCount() - 1;
    Object runTest = call.getArgument(lastIndex);
    call.setArgument(
        lastIndex,
        ScalaProxies.createFunction(
            suite, 2, arguments -> runInTestScope(suite, suiteScope, runTest, arguments)));
  }

  /** An asynchronous test reports its outcome on a thread of its execution context. */
  @Hook(type = "org.scalatest.Suite$", before = "reportTestFailed")
  static void recordAsynchronousFailure(Call call) {
    findTestByName(call).ifPresent(test -> test.fail(call.<Throwable>getArgument(2)));
  }

  @Hook(
      type = "org.scalatest.Suite$",
      before = {"reportTestCanceled", "reportTestPending"})
  static void recordAsynchronousSkip(Call call) {
    findTestByName(call).ifPresent(Scope::skip);
  }

  @Hook(type = "org.scalatest.events.TestFailed", after = "<init>")
  static void recordFailure(Call call) throws ReflectiveOperationException {
    Object option = invokeGetter(call.getTarget(), "throwable");
    Throwable error =
        (Boolean) invokeGetter(option, "isEmpty") ? null : (Throwable) invokeGetter(option, "get");
    RunnerCallScopeTracker.findRunningTest().ifPresent(test -> test.fail(error));
  }

  @Hook(
      type = {"org.scalatest.events.TestCanceled", "org.scalatest.events.TestPending"},
      after = "<init>")
  static void recordSkip(Call call) {
    RunnerCallScopeTracker.findRunningTest().ifPresent(Scope::skip);
  }

  private static Optional<Scope> findTestByName(Call reportCall) {
    return Optional.ofNullable(
        OPEN_SCOPES.get(formatTestName(reportCall.getArgument(0), reportCall.getArgument(3))));
  }

  private static String formatTestName(Object suite, Object testName) {
    return suite.getClass().getName() + ": " + testName;
  }

  private static Object runInTestScope(
      Object suite, @Nullable Scope suiteScope, Object runTest, Object[] arguments)
      throws Throwable {
    // With OneInstancePerTest, a new instance of the suite calls runTest again. With
    // ParallelTestExecution it does so on another thread, and the first call only submits the test.
    if (RunnerCallScopeTracker.findRunningTest().isPresent()
        || isSubmittedToDistributor(suite, arguments[1])) {
      return ScalaProxies.applyFunction(runTest, arguments);
    }
    Scope scope = Scopes.open(formatTestName(suite, arguments[0]), true, suiteScope);
    OPEN_SCOPES.put(scope.name(), scope);
    Object status;
    try {
      status = ScalaProxies.applyFunction(runTest, arguments);
    } catch (Throwable error) {
      scope.fail(error);
      closeScope(scope);
      throw error;
    }
    closeWhenCompleted(scope, status);
    return status;
  }

  private static boolean isSubmittedToDistributor(Object suite, Object runArguments)
      throws ReflectiveOperationException {
    Class<?> parallelSuite =
        Class.forName(
            "org.scalatest.ParallelTestExecution", false, runArguments.getClass().getClassLoader());
    return parallelSuite.isInstance(suite)
        && (Boolean) invokeGetter(runArguments, "runTestInNewInstance")
        && (Boolean) invokeGetter(invokeGetter(runArguments, "distributor"), "isDefined");
  }

  private static void closeWhenCompleted(Scope scope, Object status)
      throws ReflectiveOperationException {
    if ((Boolean) invokeGetter(status, "isCompleted")) {
      closeScope(scope);
      return;
    }
    Scopes.unbindFromThread(scope);
    ReflectiveAccessor.invokeMethod(
        status,
        "whenCompleted",
        ScalaProxies.createFunction(
            status,
            1,
            outcome -> {
              closeScope(scope);
              return null;
            }));
  }

  private static void closeScope(Scope scope) {
    OPEN_SCOPES.remove(scope.name(), scope);
    Scopes.close(scope);
  }
}
