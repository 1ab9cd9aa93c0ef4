package dev.stoker.spark.compat;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Accesses members by name on the run-time class of a target, for code that cannot declare a {@link
 * ReflectiveSparkMember}. A name also matches Scala's expanded form, {@code a$b$Owner$$name}. An
 * exception from the member propagates unchanged, and a missing member is a {@link LinkageError}.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public final class ReflectiveAccess {
  private record MemberKey(Class<?> owner, String name) {}

  @MemoCache private static final Map<MemberKey, List<Method>> METHODS = new ConcurrentHashMap<>();
  @MemoCache private static final Map<MemberKey, Field> FIELDS = new ConcurrentHashMap<>();

  private ReflectiveAccess() {}

  /** Calls the first method of that name which takes these arguments; static on a {@code Class}. */
  static <T> T call(Object target, String name, @Nullable Object... args) {
    try {
      return (T) selectOverload(findMethods(target, name), name, args).invoke(target, args);
    } catch (ReflectiveOperationException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  static <T> T create(Class<?> type, @Nullable Object... args) {
    try {
      Constructor<?> constructor =
          selectOverload(Arrays.asList(type.getDeclaredConstructors()), type.getName(), args);
      constructor.setAccessible(true);
      return (T) constructor.newInstance(args);
    } catch (ReflectiveOperationException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  static <T> T get(Object target, String name) {
    try {
      return (T) findField(target, name).get(target);
    } catch (IllegalAccessException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  /** Loads a class of Spark's class loader without initializing it. */
  public static Optional<Class<?>> findClass(String name) {
    try {
      // Class.forName would bind the name in this loader, across the runs of a warm JVM.
      return Optional.of(ReflectiveAccess.class.getClassLoader().loadClass(name));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  private static RuntimeException rethrowUnwrappedCause(ReflectiveOperationException e) {
    Throwable cause = e.getCause();
    throw ScalaInterop.rethrow(e instanceof InvocationTargetException && cause != null ? cause : e);
  }

  private static <E extends Executable> E selectOverload(
      List<E> candidates, String name, @Nullable Object[] args) {
    for (E candidate : candidates) {
      if (candidate.getParameterCount() == args.length && acceptsArguments(candidate, args)) {
        return candidate;
      }
    }
    throw new NoSuchMethodError(name + " with " + args.length + " arguments");
  }

  private static boolean acceptsArguments(Executable candidate, @Nullable Object[] args) {
    Class<?>[] parameters = candidate.getParameterTypes();
    for (int i = 0; i < args.length; i++) {
      Class<?> type = parameters[i];
      Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
      if (args[i] == null ? type.isPrimitive() : !boxed.isInstance(args[i])) {
        return false;
      }
    }
    return true;
  }

  private static List<Method> findMethods(Object target, String name) {
    return METHODS.computeIfAbsent(
        createKey(target, name),
        member -> {
          List<Method> matches = new ArrayList<>();
          for (Class<?> type = member.owner(); type != null; type = type.getSuperclass()) {
            matches.addAll(Arrays.asList(type.getDeclaredMethods()));
          }
          matches.addAll(Arrays.asList(member.owner().getMethods()));
          matches.removeIf(
              method ->
                  !matchesPlainOrMangledName(method.getName(), name) || !method.trySetAccessible());
          return matches;
        });
  }

  private static Field findField(Object target, String name) {
    return FIELDS.computeIfAbsent(
        createKey(target, name),
        member -> {
          for (Class<?> type = member.owner(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
              if (matchesPlainOrMangledName(field.getName(), name)) {
                field.setAccessible(true);
                return field;
              }
            }
          }
          throw new NoSuchFieldError(member.owner().getName() + "." + name);
        });
  }

  private static MemberKey createKey(Object target, String name) {
    return new MemberKey(target instanceof Class<?> type ? type : target.getClass(), name);
  }

  private static boolean matchesPlainOrMangledName(String actual, String name) {
    return actual.equals(name) || actual.endsWith("$$" + name);
  }
}
