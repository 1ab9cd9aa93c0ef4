package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookMatcher;
import dev.stoker.agent.index.HookSpec;
import dev.stoker.bridge.DiagnosticLog;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The hooks that are verified and disabled together, as applied to one class loader. */
final class Feature {
  private final String name;
  private final List<LazyHookInvoker> hooks = new ArrayList<>();
  private final AtomicBoolean disabled = new AtomicBoolean();

  /** Weak, since patched methods keep their hooks registered and sbt discards class loaders. */
  private final WeakReference<ClassLoader> targetLoader;

  private volatile boolean verified;

  Feature(String featureClass, ClassLoader targetLoader) {
    this.name = featureClass.substring(featureClass.lastIndexOf('.') + 1);
    this.targetLoader = new WeakReference<>(targetLoader);
  }

  void addHook(LazyHookInvoker hook) {
    hooks.add(hook);
  }

  /**
   * The first call verifies the hooks whose target classes are not loaded yet, so that no hook runs
   * unless all can. Concurrent first calls each verify, since a lock could deadlock class loading.
   */
  boolean isEnabled() throws IOException {
    if (!verified) {
      disableIfHookTargetsAreMissing();
      verified = true;
    }
    return !disabled.get();
  }

  void disableForMissingTargetMethod(HookSpec hook) {
    if (!disabled.getAndSet(true)) {
      DiagnosticLog.log(
          formatDisabledMessagePrefix(hook)
              + " matches no method ("
              + hook.describeTargets()
              + ").");
    }
  }

  void disableForError(HookSpec hook, Throwable error) {
    if (!disabled.getAndSet(true)) {
      DiagnosticLog.logError(formatDisabledMessagePrefix(hook) + " failed", error);
    }
  }

  private void disableIfHookTargetsAreMissing() throws IOException {
    ClassLoader loader = targetLoader.get();
    for (LazyHookInvoker hook : hooks) {
      if (loader != null
          && hook.isRequiredAndUnpatched()
          && !HookMatcher.canPatchTargetClasses(hook.spec, loader)) {
        disableForMissingTargetMethod(hook.spec);
      }
    }
  }

  private String formatDisabledMessagePrefix(HookSpec hook) {
    return "Stoker's feature " + name + " is disabled, because its hook " + hook.displayName();
  }
}
