package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.agent.index.HookSpec;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the hooks of a warm JVM. Their targets are JDK classes that load before any agent. */
public final class WarmJvmHookTransformer implements ClassFileTransformer {
  private final FeatureRegistry features;

  private WarmJvmHookTransformer(FeatureRegistry features) {
    this.features = features;
  }

  /** Returns whether every hook was applied. */
  public static boolean install(Path agentJar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    HookIndex index =
        HookClassFileTransformer.readAgentIndex(agentJar).selectHooks(/* isWarmJvmHook= */ true);
    FeatureRegistry features =
        new FeatureRegistry(index, new AgentHookLoader(), ClassLoader.getPlatformClassLoader());
    if (!features.loadHooksEagerly()) {
      return false;
    }
    Set<Class<?>> targets = new HashSet<>();
    for (HookSpec hook : index.getHooks()) {
      for (String target : hook.targetClasses()) {
        targets.add(Class.forName(target.replace('/', '.'), false, null));
      }
    }
    instrumentation.addTransformer(new WarmJvmHookTransformer(features), true);
    instrumentation.retransformClasses(targets.toArray(new Class<?>[0]));
    return features.loadHooksEagerly();
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    return redefined != null && internalName != null && features.hasHooksForClass(internalName)
        ? features.patchClass(internalName, classFile)
        : null;
  }
}
