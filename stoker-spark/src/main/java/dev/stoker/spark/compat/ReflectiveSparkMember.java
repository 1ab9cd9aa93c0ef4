package dev.stoker.spark.compat;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field, method or constructor of Spark that cannot be linked directly, because it is private
 * or differs between Spark or Scala versions. It is resolved once, on first use.
 *
 * <p>Declare each as a static field of an {@code *Accessor} class, where {@code LinkageTest}
 * resolves it on every supported version. A name also matches Scala's expanded form, {@code
 * a$b$Owner$$name}. What the member throws passes through, and a missing member is a {@link
 * LinkageError}.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
final class ReflectiveSparkMember {
  private final List<String> classNames;
  private final String name;
  private final Function<Class<?>, Stream<? extends AccessibleObject>> finder;
  private final String versionPattern;
  private volatile @Nullable AccessibleObject resolved;
  private volatile boolean isMissing;

  private ReflectiveSparkMember(
      List<String> classNames,
      String name,
      Function<Class<?>, Stream<? extends AccessibleObject>> finder,
      String versionPattern) {
    this.classNames = classNames;
    this.name = name;
    this.finder = finder;
    this.versionPattern = versionPattern;
  }

  /** Each factory takes the first of {@code classNames} that has or inherits the member. */
  static ReflectiveSparkMember field(String name, String... classNames) {
    return new ReflectiveSparkMember(
        List.of(classNames),
        name,
        type ->
            streamHierarchy(type)
                .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
                .filter(field -> matchesPlainOrMangledName(field.getName(), name)),
        ".*");
  }

  static ReflectiveSparkMember method(String name, int parameterCount, String... classNames) {
    return method(name, types -> types.length == parameterCount, classNames);
  }

  /** For overloads with the same number of parameters. */
  static ReflectiveSparkMember method(
      String name, Predicate<Class<?>[]> parameterTypes, String... classNames) {
    return new ReflectiveSparkMember(
        List.of(classNames),
        name,
        type ->
            Stream.concat(
                    streamHierarchy(type).flatMap(owner -> Stream.of(owner.getDeclaredMethods())),
                    Stream.of(type).flatMap(owner -> Stream.of(owner.getMethods())))
                .filter(
                    method ->
                        matchesPlainOrMangledName(method.getName(), name)
                            && parameterTypes.test(method.getParameterTypes())),
        ".*");
  }

  static ReflectiveSparkMember constructor(int parameterCount, String... classNames) {
    return new ReflectiveSparkMember(
        List.of(classNames),
        "<init>",
        type ->
            Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() == parameterCount),
        ".*");
  }

  /** Declares that only the Spark versions that start with this pattern must have the member. */
  ReflectiveSparkMember onlyOn(String versionPrefixPattern) {
    return new ReflectiveSparkMember(classNames, name, finder, "(" + versionPrefixPattern + ").*");
  }

  boolean isRequiredOnCurrentSparkVersion() {
    return SparkVersionChecker.getCurrent().matches(versionPattern);
  }

  boolean exists() {
    return find() != null;
  }

  /** {@code target} is null for a static method. */
  <T> T invoke(@Nullable Object target, @Nullable Object... arguments) {
    try {
      return (T) ((Method) resolve()).invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  <T> T newInstance(@Nullable Object... arguments) {
    try {
      return (T) ((Constructor<?>) resolve()).newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  /** {@code target} is null for a static field, such as a Scala object's {@code MODULE$}. */
  <T> T get(@Nullable Object target) {
    try {
      return (T) ((Field) resolve()).get(target);
    } catch (IllegalAccessException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  void set(Object target, @Nullable Object value) {
    try {
      ((Field) resolve()).set(target, value);
    } catch (IllegalAccessException e) {
      throw rethrowUnwrappedCause(e);
    }
  }

  @Override
  public String toString() {
    return classNames.get(0) + "." + name;
  }

  private AccessibleObject resolve() {
    AccessibleObject member = find();
    if (member == null) {
      throw new LinkageError("Spark " + SparkVersionChecker.getCurrent() + " has no " + this);
    }
    return member;
  }

  private @Nullable AccessibleObject find() {
    if (resolved == null && !isMissing) {
      Optional<? extends AccessibleObject> member =
          classNames.stream()
              .flatMap(className -> ReflectiveAccess.findClass(className).stream())
              .flatMap(type -> finder.apply(type).findFirst().stream())
              .findFirst();
      member.ifPresent(found -> found.setAccessible(true));
      resolved = member.orElse(null);
      isMissing = member.isEmpty();
    }
    return resolved;
  }

  private static Stream<Class<?>> streamHierarchy(Class<?> type) {
    return Stream.iterate(type, Objects::nonNull, Class::getSuperclass);
  }

  private static boolean matchesPlainOrMangledName(String actualName, String name) {
    return actualName.equals(name) || actualName.endsWith("$$" + name);
  }

  private static RuntimeException rethrowUnwrappedCause(ReflectiveOperationException e) {
    Throwable cause = e.getCause();
    throw ScalaInterop.rethrow(e instanceof InvocationTargetException && cause != null ? cause : e);
  }
}
