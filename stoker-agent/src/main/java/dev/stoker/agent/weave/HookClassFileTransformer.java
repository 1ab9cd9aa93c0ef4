package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.bridge.DiagnosticLog;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.RunDirectory;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The class file transformer: patches each class that a hook targets, as it loads. */
public final class HookClassFileTransformer implements ClassFileTransformer {
  private final Path sparkJar;
  private final Instrumentation instrumentation;
  private final ModuleOpener moduleOpener;
  private final HookIndex agentIndex;
  private final Map<ClassLoader, FeatureRegistry> agentFeatures =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<ClassLoader, Optional<FeatureRegistry>> sparkFeatures =
      new ConcurrentHashMap<>();

  private HookClassFileTransformer(Path agentJar, Instrumentation instrumentation, boolean atLaunch)
      throws IOException {
    this.sparkJar = agentJar.resolveSibling("stoker-spark.jar");
    this.instrumentation = instrumentation;
    // Only Stoker's own sessions attach the agent after launch, and they need no JVM options.
    this.moduleOpener = new ModuleOpener(instrumentation, /* reportsFinding= */ atLaunch);
    this.agentIndex = readAgentIndex(agentJar).selectHooks(/* isWarmJvmHook= */ false);
  }

  static HookIndex readAgentIndex(Path agentJar) throws IOException {
    try (ZipFile zip = new ZipFile(agentJar.toFile())) {
      return HookIndex.read(zip.getInputStream(zip.getEntry(HookIndex.AGENT_RESOURCE)));
    }
  }

  public static void install(Path agentJar, Instrumentation instrumentation, boolean atLaunch)
      throws IOException {
    HookClassFileTransformer weaver =
        new HookClassFileTransformer(agentJar, instrumentation, atLaunch);
    // With a class archive, patch only at load: redefining an archived superclass can crash Java
    // 17. A transformer that can retransform also makes the JVM keep a copy of each patched class.
    instrumentation.addTransformer(weaver, !atLaunch);
    if (!atLaunch) {
      weaver.patchLoadedClasses();
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    if (internalName == null) {
      return null;
    }
    try {
      FeatureRegistry features = findFeatureRegistryForClass(loader, internalName);
      return features == null ? null : features.patchClass(internalName, classFile);
    } catch (Throwable error) {
      DiagnosticLog.logError("Stoker could not patch " + internalName.replace('/', '.'), error);
      return null;
    }
  }

  /** Returns null if no hook targets the class. No lock is held while classes may load. */
  private @Nullable FeatureRegistry findFeatureRegistryForClass(
      @Nullable ClassLoader loader, String internalName) {
    if (!agentIndex.getHooks(internalName).isEmpty()) {
      return getOrCreateAgentFeatureRegistry(
          loader == null ? ClassLoader.getPlatformClassLoader() : loader);
    }
    if (loader == null
        || !HookIndex.hasSparkTargetPrefix(internalName)
        // The launcher's JVM has Spark on its class path, but only prints a command line.
        || internalName.startsWith("org/apache/spark/launcher/")) {
      return null;
    }
    FeatureRegistry features = getOrCreateSparkFeatureRegistry(loader).orElse(null);
    return features != null && features.hasHooksForClass(internalName) ? features : null;
  }

  private FeatureRegistry getOrCreateAgentFeatureRegistry(ClassLoader loader) {
    FeatureRegistry features = agentFeatures.get(loader);
    return features != null
        ? features
        : putIfAbsent(
            agentFeatures, loader, new FeatureRegistry(agentIndex, new AgentHookLoader(), loader));
  }

  private Optional<FeatureRegistry> getOrCreateSparkFeatureRegistry(ClassLoader loader) {
    Optional<FeatureRegistry> features = sparkFeatures.get(loader);
    return features != null
        ? features
        : putIfAbsent(sparkFeatures, loader, installSparkHooksInClassLoader(loader));
  }

  /** Two threads may do this at once for one loader, which is harmless. */
  private Optional<FeatureRegistry> installSparkHooksInClassLoader(ClassLoader loader) {
    if (!SparkHookLoader.definesSpark(loader)) {
      return Optional.empty();
    }
    try {
      moduleOpener.openIfRequired(loader);
      SparkHookLoader hookLoader = new SparkHookLoader(loader);
      hookLoader.addJarIfAbsent(sparkJar, instrumentation);
      return Optional.of(new FeatureRegistry(hookLoader.readIndex(), hookLoader, loader));
    } catch (Exception error) {
      String message = "Stoker could not attach to Spark: " + error.getMessage();
      RunDirectory.findCurrent()
          .ifPresent(run -> run.openJournal().append(JournalEntry.note(message)));
      return Optional.empty();
    }
  }

  private void patchLoadedClasses() {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = type.getClassLoader();
      String internalName = type.getName().replace('.', '/');
      // The hooks on JDK classes hide launch options, and an attached agent has none.
      FeatureRegistry features =
          loader == null ? null : findFeatureRegistryForClass(loader, internalName);
      if (features != null) {
        try {
          instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException | LinkageError error) {
          features.disableFeaturesTargetingClass(internalName, error);
        }
      }
    }
  }

  /** Returns the value that {@code map} holds afterwards. */
  private static <V> V putIfAbsent(Map<ClassLoader, V> map, ClassLoader loader, V value) {
    V previous = map.putIfAbsent(loader, value);
    return previous == null ? value : previous;
  }
}
