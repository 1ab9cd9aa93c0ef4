package dev.stoker.agent.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Implements and calls Scala's function types, which the agent cannot link against. */
final class ScalaProxies {
  interface Body {
    @Nullable Object apply(Object[] arguments) throws Throwable;
  }

  private ScalaProxies() {}

  /** Returns a {@code scala.FunctionN}, for the Scala library that {@code scalaObject} uses. */
  static Object createFunction(Object scalaObject, int arity, Body body)
      throws ReflectiveOperationException {
    return createProxy(scalaObject, "scala.Function" + arity, body);
  }

  /** Returns an {@code ExecutionContext} that runs each task on the submitting thread. */
  static Object createDirectExecutionContext(Object scalaObject)
      throws ReflectiveOperationException {
    return createProxy(
        scalaObject,
        "scala.concurrent.ExecutionContext",
        arguments -> {
          ((Runnable) arguments[0]).run();
          return null;
        });
  }

  /** Calls a {@code scala.FunctionN}, and throws what it throws. */
  static Object applyFunction(Object function, Object... arguments) throws Throwable {
    Class<?>[] parameterTypes = new Class<?>[arguments.length];
    Arrays.fill(parameterTypes, Object.class);
    Method apply =
        loadClass(function, "scala.Function" + arguments.length).getMethod("apply", parameterTypes);
    try {
      return apply.invoke(function, arguments);
    } catch (InvocationTargetException thrown) {
      throw Objects.requireNonNullElse(thrown.getCause(), thrown);
    }
  }

  /** Returns the singleton of the Scala {@code object} named {@code name}. */
  static Object getModule(Object scalaObject, String name) throws ReflectiveOperationException {
    return loadClass(scalaObject, name + "$").getField("MODULE$").get(null);
  }

  private static Object createProxy(Object scalaObject, String interfaceName, Body body)
      throws ReflectiveOperationException {
    return CallbackClassGenerator.createInstance(
        loadClass(scalaObject, interfaceName),
        (instance, method, arguments) -> body.apply(arguments));
  }

  private static Class<?> loadClass(Object scalaObject, String name) throws ClassNotFoundException {
    return Class.forName(name, false, scalaObject.getClass().getClassLoader());
  }
}
