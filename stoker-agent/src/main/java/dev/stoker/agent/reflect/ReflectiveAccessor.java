package dev.stoker.agent.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Reads an object's getters and fields by name. */
public final class ReflectiveAccessor {
  private ReflectiveAccessor() {}

  /** Invokes a method without parameters that is public, or declared by the direct superclass. */
  public static Object invokeGetter(Object target, String name)
      throws ReflectiveOperationException {
    return invokeMethod(target, name);
  }

  /** Like {@link #invokeGetter}, for a method that has no overload with as many parameters. */
  public static Object invokeMethod(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    List<Method> methods = new ArrayList<>(List.of(target.getClass().getMethods()));
    methods.addAll(List.of(target.getClass().getSuperclass().getDeclaredMethods()));
    for (Method method : methods) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  public static Object readField(Object target, String name) throws ReflectiveOperationException {
    Field field = target.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(target);
  }
}
