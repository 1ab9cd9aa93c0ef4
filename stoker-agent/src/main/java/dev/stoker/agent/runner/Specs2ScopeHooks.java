package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;
import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeMethod;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;

/** Scopes for specs2's examples, which run concurrently on a pool. Steps belong to the run. */
final class Specs2ScopeHooks {
  private Specs2ScopeHooks() {}

  /** Every update copies a fragment and wraps it again. The outermost wrapper opens the scope. */
  @Hook(type = "org.specs2.specification.core.Fragment", before = "<init>")
  static void wrapExecutionInScope(Call call) throws ReflectiveOperationException {
    Object description = call.getArgument(0);
    Object execution = call.getArgument(1);
    Object location = call.getArgument(2);
    if ((Boolean) invokeGetter(execution, "isExecutable")) {
      Object wrapper =
          ScalaProxies.createFunction(
              execution, 1, arguments -> runInScope(description, location, arguments[0]));
      call.setArgument(1, invokeMethod(execution, "updateResult", wrapper));
    }
  }

  private static Object runInScope(Object description, Object location, Object body)
      throws Throwable {
    if (RunnerCallScopeTracker.findRunningTest().isPresent()) {
      return ScalaProxies.applyFunction(body);
    } else if (description.getClass().getSimpleName().matches("NoText\\$|SpecificationRef")) {
      Scopes.bindThreadToRun();
      return ScalaProxies.applyFunction(body);
    }
    Scope scope =
        Scopes.open(
            formatSpecificationPrefix(location) + invokeGetter(description, "show"),
            true,
            Scope.RUN);
    try {
      Object result = ScalaProxies.applyFunction(body);
      recordOutcome(scope, result);
      return result;
    } catch (Throwable error) {
      scope.fail(error);
      throw error;
    } finally {
      Scopes.close(scope);
    }
  }

  private static void recordOutcome(Scope scope, Object result)
      throws ReflectiveOperationException {
    if ((Boolean) invokeGetter(result, "isError") || (Boolean) invokeGetter(result, "isFailure")) {
      scope.fail((String) invokeGetter(result, "message"));
    } else if (!(Boolean) invokeGetter(result, "isSuccess")) {
      scope.skip();
    }
  }

  /** A fragment does not refer to its specification, but has the stack frame that created it. */
  private static String formatSpecificationPrefix(Object location)
      throws ReflectiveOperationException {
    Object filter = ScalaProxies.getModule(location, "org.specs2.control.DefaultStackTraceFilter");
    Object frame = invokeMethod(location, "traceLocation", filter);
    if ((Boolean) invokeGetter(frame, "isEmpty")) {
      return "";
    }
    String className = (String) invokeGetter(invokeGetter(frame, "get"), "className");
    return className.replaceFirst("\\$.*", "") + ": ";
  }
}
