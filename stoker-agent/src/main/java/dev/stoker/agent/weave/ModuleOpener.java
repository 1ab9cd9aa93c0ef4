package dev.stoker.agent.weave;

import dev.stoker.bridge.OpenedJdkPackageRegistry;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The guard {@code spark.stoker.openModules}: does what Spark's launcher does with JVM options. */
final class ModuleOpener {
  /** The packages that Spark's launcher opens, as {@code module/package}. */
  private static final List<String> LAUNCHER_PACKAGES =
      List.of(
          "java.base/java.lang",
          "java.base/java.lang.invoke",
          "java.base/java.lang.reflect",
          "java.base/java.io",
          "java.base/java.net",
          "java.base/java.nio",
          "java.base/java.util",
          "java.base/java.util.concurrent",
          "java.base/java.util.concurrent.atomic",
          "java.base/jdk.internal.ref",
          "java.base/sun.nio.ch",
          "java.base/sun.nio.cs",
          "java.base/sun.security.action",
          "java.base/sun.util.calendar",
          "java.security.jgss/sun.security.krb5");

  /**
   * The packages that Spark commonly needs: to start on Spark 3.5, to convert a date, and for Kryo
   * and Arrow. A JVM that has these is left as it is, because an open package is observable: it
   * changes the sizes that Spark estimates for cached objects.
   */
  private static final Set<String> REQUIRED_PACKAGES =
      Set.of("sun.nio.ch", "sun.util.calendar", "java.nio", "java.lang.invoke");

  /** Spark links against these and does not reflect on them, so {@code --add-exports} suffices. */
  private static final Set<String> LINKED_PACKAGES = Set.of("sun.nio.ch", "sun.util.calendar");

  private record JdkPackage(Module module, String name) {
    boolean isAccessibleTo(Module target) {
      return LINKED_PACKAGES.contains(name)
          ? module.isExported(name, target)
          : module.isOpen(name, target);
    }
  }

  private final Instrumentation instrumentation;
  private final boolean reportsFinding;

  /**
   * Surefire sets further properties while {@code fast.preload} loads Spark, so reading those would
   * be a race.
   */
  private final Map<?, ?> initialProperties = (Map<?, ?>) System.getProperties().clone();

  ModuleOpener(Instrumentation instrumentation, boolean reportsFinding) {
    this.instrumentation = instrumentation;
    this.reportsFinding = reportsFinding;
  }

  /** Opens the launcher's packages to {@code loader} if a required one is closed to it. */
  void openIfRequired(ClassLoader loader) {
    Module target = loader.getUnnamedModule();
    List<JdkPackage> closed = findClosedPackages(target);
    boolean required = false;
    List<String> qualifiedNames = new ArrayList<>();
    for (JdkPackage jdkPackage : closed) {
      required |= REQUIRED_PACKAGES.contains(jdkPackage.name());
      qualifiedNames.add(jdkPackage.module().getName() + "/" + jdkPackage.name());
    }
    if (!required || !isEnabled()) {
      return;
    }
    if (reportsFinding) {
      OpenedJdkPackageRegistry.put(loader, qualifiedNames);
    }
    for (JdkPackage jdkPackage : closed) {
      Map<String, Set<Module>> opens = Map.of(jdkPackage.name(), Set.of(target));
      instrumentation.redefineModule(
          jdkPackage.module(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    }
    System.getProperties().putIfAbsent(OpenedJdkPackageRegistry.NETTY_PROPERTY, "true");
  }

  private boolean isEnabled() {
    Settings settings = Settings.DEFAULTS.withOverrides(initialProperties, invalidSetting -> {});
    return RunDirectory.findCurrent()
        .map(run -> run.overrideWithRunSettings(settings))
        .orElse(settings)
        .isEnabled(Setting.OPEN_MODULES);
  }

  private static List<JdkPackage> findClosedPackages(Module target) {
    List<JdkPackage> closed = new ArrayList<>();
    for (String qualifiedName : LAUNCHER_PACKAGES) {
      String[] parts = qualifiedName.split("/", 2);
      Module module = ModuleLayer.boot().findModule(parts[0]).orElse(null);
      if (module != null && module.getPackages().contains(parts[1])) {
        JdkPackage jdkPackage = new JdkPackage(module, parts[1]);
        if (!jdkPackage.isAccessibleTo(target)) {
          closed.add(jdkPackage);
        }
      }
    }
    return closed;
  }
}
