package dev.stoker.agent.warm;

import dev.stoker.agent.reflect.SystemClassPath;
import dev.stoker.agent.warm.RunConnection.FrameType;
import dev.stoker.bridge.JdkPrivateMemberAccess;
import dev.stoker.core.JvmDefaultsSnapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.LogManager;

/** Gives this JVM the class path, properties, environment and standard streams of a fork. */
final class ProcessStateSwitcher {
  private final JvmDefaultsSnapshot defaults = new JvmDefaultsSnapshot();
  private final PrintStream stdout = System.out;
  private final PrintStream stderr = System.err;
  private boolean isFirstRun = true;

  void switchToRun(
      RunRequest request,
      RunConnection connection,
      ProjectClassLoader loader,
      List<Path> stokerJars)
      throws IOException, ReflectiveOperationException {
    List<URL> stokerUrls = new ArrayList<>();
    for (Path jar : stokerJars) {
      stokerUrls.add(jar.toUri().toURL());
    }
    SystemClassPath.replace(loader.getParent(), request.classPath(), stokerUrls);
    setSystemClassLoader(loader);
    replaceContextClassLoaders(loader);
    defaults.restore();
    System.getProperties().putAll(request.properties());
    replaceEnvironment(request.environment());
    System.setIn(connection.openStandardInput());
    System.setOut(createPrintStream(connection.openOutput(FrameType.STDOUT), "stdout.encoding"));
    System.setErr(createPrintStream(connection.openOutput(FrameType.STDERR), "stderr.encoding"));
    if (!isFirstRun) {
      // Its console handler holds the last run's standard error.
      LogManager.getLogManager().readConfiguration();
    }
    isFirstRun = false;
  }

  void restoreStandardStreams() {
    System.setOut(stdout);
    System.setErr(stderr);
  }

  private static PrintStream createPrintStream(OutputStream destination, String encodingProperty)
      throws IOException {
    return new PrintStream(
        destination, true, System.getProperty(encodingProperty, Charset.defaultCharset().name()));
  }

  /** Gradle loads tests with it, and the common pool's threads have it as their context loader. */
  private static void setSystemClassLoader(ClassLoader loader) throws ReflectiveOperationException {
    // getDeclaredField hides the fields of ClassLoader.
    Method getAllFields =
        JdkPrivateMemberAccess.makeAccessible(
            Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class));
    for (Field field : (Field[]) getAllFields.invoke(ClassLoader.class, false)) {
      if (field.getName().equals("scl")) {
        JdkPrivateMemberAccess.makeAccessible(field).set(null, loader);
        return;
      }
    }
    throw new NoSuchFieldException("ClassLoader.scl");
  }

  /** The threads of a kept library's pool inherited the loader of the run that started them. */
  private static void replaceContextClassLoaders(ClassLoader loader) {
    Thread.currentThread().setContextClassLoader(loader);
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      try {
        if (ProjectClassLoader.isOrDescendsFromProjectLoader(thread.getContextClassLoader())) {
          thread.setContextClassLoader(loader);
        }
      } catch (SecurityException jdkThread) {
        // It runs no code that uses its context class loader.
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static void replaceEnvironment(Map<String, String> variables)
      throws ReflectiveOperationException {
    Field field = Class.forName("java.lang.ProcessEnvironment").getDeclaredField("theEnvironment");
    Constructor<?> viewConstructor =
        Class.forName("java.lang.ProcessEnvironment$StringEnvironment").getConstructor(Map.class);
    Map<String, String> environment =
        (Map<String, String>)
            JdkPrivateMemberAccess.makeAccessible(viewConstructor)
                .newInstance(JdkPrivateMemberAccess.makeAccessible(field).get(null));
    environment.keySet().retainAll(variables.keySet());
    environment.putAll(variables);
  }
}
