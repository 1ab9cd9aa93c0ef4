package dev.stoker.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipFile;

/**
 * Defines the classes of {@code dev.stoker.bridge} in the bootstrap loader. Appending to the boot
 * class path would also work, but it disables class-data sharing.
 */
final class BridgeInstaller {
  private static final String JDK_ACCESS = "JdkPrivateMemberAccess";

  /** Each class follows its supertypes. */
  private static final List<String> BRIDGE_CLASSES =
      List.of(
          JDK_ACCESS,
          "Call",
          "HookDispatcher",
          "DiagnosticLog",
          "OpenedJdkPackageRegistry",
          "Scope",
          "ScopeListener",
          "Scopes");

  /**
   * The packages of {@code java.base} whose members are passed to {@code JdkPrivateMemberAccess}.
   */
  private static final List<String> ACCESSED_PACKAGES =
      List.of("java.lang", "java.net", "jdk.internal.loader", "jdk.internal.misc");

  private BridgeInstaller() {}

  static void install(Path agentJar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Class<?> unsafeType = Class.forName("jdk.internal.misc.Unsafe");
    Method getUnsafe = unsafeType.getMethod("getUnsafe");
    Method defineClass =
        unsafeType.getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class);
    try (ZipFile zip = new ZipFile(agentJar.toFile())) {
      // The agent shares its module with the application, so Unsafe is opened to a temporary one.
      Class<?> temporaryAccess = new IsolatedLoader().define(readClass(zip, JDK_ACCESS));
      openJavaBasePackages(
          List.of(unsafeType.getPackageName()), temporaryAccess.getModule(), instrumentation);
      Method makeAccessible = temporaryAccess.getMethod("makeAccessible", AccessibleObject.class);
      makeAccessible.invoke(null, getUnsafe);
      makeAccessible.invoke(null, defineClass);
      Object unsafe = getUnsafe.invoke(null);
      for (String simpleName : BRIDGE_CLASSES) {
        byte[] bytes = readClass(zip, simpleName);
        Class<?> defined =
            (Class<?>) defineClass.invoke(unsafe, null, bytes, 0, bytes.length, null, null);
        if (simpleName.equals(JDK_ACCESS)) {
          openJavaBasePackages(ACCESSED_PACKAGES, defined.getModule(), instrumentation);
        }
      }
    }
  }

  private static byte[] readClass(ZipFile zip, String simpleName) throws IOException {
    return zip.getInputStream(zip.getEntry("dev/stoker/bridge/" + simpleName + ".class"))
        .readAllBytes();
  }

  private static void openJavaBasePackages(
      List<String> packages, Module target, Instrumentation instrumentation) {
    Map<String, Set<Module>> opens = new HashMap<>();
    for (String name : packages) {
      opens.put(name, Set.of(target));
    }
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
  }

  private static final class IsolatedLoader extends ClassLoader {
    IsolatedLoader() {
      super(null);
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
