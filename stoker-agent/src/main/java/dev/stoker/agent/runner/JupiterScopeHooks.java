package dev.stoker.agent.runner;

import static dev.stoker.agent.reflect.ReflectiveAccessor.invokeGetter;
import static dev.stoker.agent.reflect.ReflectiveAccessor.readField;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Scopes for JUnit 5 and 6, from the task that runs each class and test on its own thread. */
final class JupiterScopeHooks {
  private static final String TASK = "org.junit.platform.engine.support.hierarchical.NodeTestTask";
  private static final Map<Object, Scope> SCOPES_BY_DESCRIPTOR = new ConcurrentHashMap<>();

  private JupiterScopeHooks() {}

  @Hook(type = TASK, before = "execute")
  static void openScope(Call call) throws ReflectiveOperationException {
    Object descriptor = getTestDescriptor(call);
    Optional<?> parent = (Optional<?>) invokeGetter(descriptor, "getParent");
    if (parent.isPresent()) {
      Scope parentScope = SCOPES_BY_DESCRIPTOR.getOrDefault(parent.get(), Scope.RUN);
      boolean test = (Boolean) invokeGetter(descriptor, "isTest");
      Scope scope =
          Scopes.open(formatQualifiedTestName(descriptor, parentScope), test, parentScope);
      SCOPES_BY_DESCRIPTOR.put(descriptor, scope);
    }
  }

  @Hook(type = TASK, before = "reportCompletion")
  static void recordOutcome(Call call) throws ReflectiveOperationException {
    Scope scope = SCOPES_BY_DESCRIPTOR.get(getTestDescriptor(call));
    if (scope == null) {
      return;
    }
    Object collector = readField(call.getTarget(), "throwableCollector");
    Object result = invokeGetter(collector, "toTestExecutionResult");
    String status = invokeGetter(result, "getStatus").toString();
    if (status.equals("FAILED")) {
      scope.fail((Throwable) ((Optional<?>) invokeGetter(result, "getThrowable")).orElse(null));
    } else if (status.equals("ABORTED") || !(Boolean) readField(call.getTarget(), "started")) {
      scope.skip();
    }
  }

  @AlwaysEnabled
  @Hook(type = TASK, after = "execute")
  static void closeScope(Call call) throws ReflectiveOperationException {
    Scope scope = SCOPES_BY_DESCRIPTOR.remove(getTestDescriptor(call));
    if (scope != null) {
      RunnerCallScopeTracker.closeScope(scope, call);
    }
  }

  private static Object getTestDescriptor(Call call) throws ReflectiveOperationException {
    return readField(call.getTarget(), "testDescriptor");
  }

  /** {@code com.shop.OrdersTest.daily[2]}: the XML reports' name, without parameter types. */
  private static String formatQualifiedTestName(Object descriptor, Scope parentScope)
      throws ReflectiveOperationException {
    String reportingName =
        ((String) invokeGetter(descriptor, "getLegacyReportingName")).replaceFirst("\\(.*\\)", "");
    Object source =
        ((Optional<?>) invokeGetter(descriptor, "getSource")).map(Object.class::cast).orElse("");

    return switch (source.getClass().getSimpleName()) {
      case "ClassSource" -> (String) invokeGetter(source, "getClassName");
      case "MethodSource" -> invokeGetter(source, "getClassName") + "." + reportingName;
      default -> parentScope.name() + "." + reportingName;
    };
  }
}
