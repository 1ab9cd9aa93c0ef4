package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.bridge.JdkPrivateMemberAccess;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Loads the hooks of {@code stoker-spark} with the class loader that defines Spark. */
final class SparkHookLoader implements HookLoader {
  private static final String ENTRY_POINT = "dev.stoker.spark.attach.AgentEntryPoint";

  private final ClassLoader loader;

  SparkHookLoader(ClassLoader loader) {
    this.loader = loader;
  }

  /** Whether {@code loader} defines Spark: not Hadoop alone, and not a child such as Hive's. */
  static boolean definesSpark(ClassLoader loader) {
    String sparkContext = "org/apache/spark/SparkContext.class";
    ClassLoader parent = loader.getParent();
    return loader.getResource(sparkContext) != null
        && (parent == null || parent.getResource(sparkContext) == null);
  }

  /** Adds {@code jar} to the class loader, unless the project depends on {@code stoker-spark}. */
  void addJarIfAbsent(Path jar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    if (loader.getResource(HookIndex.SPARK_RESOURCE) != null) {
      return;
    }
    if (loader instanceof URLClassLoader) {
      Method addUrl = URLClassLoader.class.getDeclaredMethod("addURL", URL.class);
      JdkPrivateMemberAccess.makeAccessible(addUrl).invoke(loader, jar.toUri().toURL());
    } else if (loader == ClassLoader.getSystemClassLoader()) {
      try (JarFile file = new JarFile(jar.toFile())) {
        instrumentation.appendToSystemClassLoaderSearch(file);
      }
    } else {
      throw new IOException(
          "its class loader, " + loader.getClass().getName() + ", accepts no further jar.");
    }
  }

  HookIndex readIndex() throws IOException {
    return HookIndex.read(
        Objects.requireNonNull(
            loader.getResourceAsStream(HookIndex.SPARK_RESOURCE),
            HookIndex.SPARK_RESOURCE + " is not on the class path."));
  }

  @Override
  public @Nullable Class<?> loadHookClass(String name) throws ReflectiveOperationException {
    boolean supported =
        (Boolean) loader.loadClass(ENTRY_POINT).getMethod("isSupported").invoke(null);
    return supported ? loader.loadClass(name) : null;
  }

  @Override
  public BooleanSupplier getSwitch(Method hook, String featureClass)
      throws ReflectiveOperationException {
    Method getSwitch =
        loader.loadClass(ENTRY_POINT).getMethod("getSwitch", Method.class, Class.class);
    return (BooleanSupplier) getSwitch.invoke(null, hook, loader.loadClass(featureClass));
  }
}
