package dev.stoker.scan.ir;

/** Operations on type names as they are written in source code. */
public final class TypeNameUtils {
  private TypeNameUtils() {}

  public static boolean isTypeName(String name) {
    return !name.isEmpty() && Character.isUpperCase(name.charAt(0));
  }

  /** Returns {@code Foo} for {@code a.b.Foo<T>}. */
  public static String getSimpleName(String type) {
    String rawType = type.split("[<\\[]", -1)[0];
    return rawType.substring(rawType.lastIndexOf('.') + 1);
  }
}
