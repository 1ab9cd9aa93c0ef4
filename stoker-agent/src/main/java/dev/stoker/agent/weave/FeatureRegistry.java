package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.agent.index.HookSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The features of one jar, as applied to the classes of one class loader. */
final class FeatureRegistry {
  private final HookIndex index;
  private final IdentityHashMap<HookSpec, LazyHookInvoker> boundHooks = new IdentityHashMap<>();

  FeatureRegistry(HookIndex index, HookLoader hookLoader, ClassLoader targetLoader) {
    this.index = index;
    Map<String, Feature> features = new HashMap<>();
    for (HookSpec spec : index.getHooks()) {
      Feature feature = features.get(spec.featureClass());
      if (feature == null) {
        feature = new Feature(spec.featureClass(), targetLoader);
        features.put(spec.featureClass(), feature);
      }
      LazyHookInvoker hook = new LazyHookInvoker(spec, feature, hookLoader);
      feature.addHook(hook);
      boundHooks.put(spec, hook);
    }
  }

  /** Returns whether every feature is enabled. */
  boolean loadHooksEagerly() throws IOException, ReflectiveOperationException {
    boolean isEnabled = true;
    for (LazyHookInvoker hook : boundHooks.values()) {
      isEnabled &= hook.loadEagerly();
    }
    return isEnabled;
  }

  boolean hasHooksForClass(String internalName) {
    return !index.getHooks(internalName).isEmpty();
  }

  /** Returns the patched class file, or null if patching failed. */
  byte @Nullable [] patchClass(String internalName, byte[] classFile) {
    List<LazyHookInvoker> hooks = new ArrayList<>();
    for (HookSpec spec : index.getHooks(internalName)) {
      hooks.add(boundHooks.get(spec));
    }
    try {
      return ClassPatcher.patch(classFile, hooks);
    } catch (Throwable error) {
      disableFeaturesTargetingClass(internalName, error);
      return null;
    }
  }

  /** Disables each feature that has a hook in a class that could not be patched. */
  void disableFeaturesTargetingClass(String internalName, Throwable error) {
    for (Map.Entry<HookSpec, LazyHookInvoker> hook : boundHooks.entrySet()) {
      if (hook.getKey().targetClasses().contains(internalName)) {
        hook.getValue().feature.disableForError(hook.getKey(), error);
      }
    }
  }
}
