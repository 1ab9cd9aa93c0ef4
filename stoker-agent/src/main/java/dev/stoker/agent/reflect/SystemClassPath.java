package dev.stoker.agent.reflect;

import dev.stoker.bridge.JdkPrivateMemberAccess;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.List;

/** Replaces the class path of the JVM's application class loader. */
public final class SystemClassPath {
  private SystemClassPath() {}

  /** The entries that {@code loader} searches, including the agents that were appended. */
  public static List<URL> getUrls(ClassLoader loader) throws ReflectiveOperationException {
    Field field = getClassPathField();
    Method getUrls = JdkPrivateMemberAccess.makeAccessible(field.getType().getMethod("getURLs"));
    return List.of((URL[]) getUrls.invoke(field.get(loader)));
  }

  /** Makes {@code loader} search {@code classPath}, and then {@code appendedUrls}. */
  public static void replace(ClassLoader loader, String classPath, List<URL> appendedUrls)
      throws ReflectiveOperationException {
    Field field = getClassPathField();
    Constructor<?> constructor =
        field.getType().getDeclaredConstructor(String.class, boolean.class);
    Object replacement =
        JdkPrivateMemberAccess.makeAccessible(constructor).newInstance(classPath, false);
    Method addUrl =
        JdkPrivateMemberAccess.makeAccessible(field.getType().getMethod("addURL", URL.class));
    for (URL url : appendedUrls) {
      addUrl.invoke(replacement, url);
    }
    field.set(loader, replacement);
  }

  private static Field getClassPathField() throws ReflectiveOperationException {
    return JdkPrivateMemberAccess.makeAccessible(
        Class.forName("jdk.internal.loader.BuiltinClassLoader").getDeclaredField("ucp"));
  }
}
