package dev.stoker.bridge;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The JDK packages that the agent opened to each class loader of Spark, for the finding. */
public final class OpenedJdkPackageRegistry {
  /** Lets Netty use the opened packages. The agent sets it along with them. */
  public static final String NETTY_PROPERTY = "io.netty.tryReflectionSetAccessible";

  /** Weak, since sbt discards class loaders. */
  private static final Map<ClassLoader, List<String>> BY_LOADER = new WeakHashMap<>();

  private OpenedJdkPackageRegistry() {}

  /** Each package is written {@code module/package}, as in {@code --add-opens}. */
  public static synchronized void put(ClassLoader loader, List<String> packages) {
    BY_LOADER.putIfAbsent(loader, packages);
  }

  public static synchronized List<String> get(ClassLoader loader) {
    return BY_LOADER.getOrDefault(loader, List.of());
  }
}
