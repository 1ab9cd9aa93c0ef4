package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookSpec;
import dev.stoker.bridge.Call;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Invokes one hook, loading it on first use. Its errors never reach the patched method. */
final class LazyHookInvoker implements Consumer<Call> {
  private record LoadedHook(Method method, BooleanSupplier switchedOn) {}

  final HookSpec spec;
  final Feature feature;
  private final HookLoader hookLoader;
  private volatile @Nullable LoadedHook loaded;
  private volatile boolean unloadable;
  private volatile boolean patched;

  LazyHookInvoker(HookSpec spec, Feature feature, HookLoader hookLoader) {
    this.spec = spec;
    this.feature = feature;
    this.hookLoader = hookLoader;
  }

  void markPatched() {
    patched = true;
  }

  boolean isRequiredAndUnpatched() {
    return !patched && !spec.optional();
  }

  /** Loads and verifies the hook now, for a target that runs while classes load. */
  boolean loadEagerly() throws IOException, ReflectiveOperationException {
    return getOrLoadHook() != null && feature.isEnabled();
  }

  @Override
  public void accept(Call call) {
    try {
      LoadedHook hook = getOrLoadHook();
      if (hook != null
          && (spec.alwaysEnabled() || (hook.switchedOn().getAsBoolean() && feature.isEnabled()))) {
        hook.method().invoke(null, call);
      }
    } catch (Throwable thrown) {
      Throwable cause = thrown.getCause();
      disableFeatureOnHookError(
          thrown instanceof InvocationTargetException && cause != null ? cause : thrown);
    }
  }

  private void disableFeatureOnHookError(Throwable error) {
    if (error instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    } else if (!(error instanceof VirtualMachineError)) {
      // An OutOfMemoryError or StackOverflowError is caused by the suite, not by the hook.
      unloadable = loaded == null;
      feature.disableForError(spec, error);
    }
  }

  private @Nullable LoadedHook getOrLoadHook() throws ReflectiveOperationException {
    if (loaded == null && !unloadable) {
      Class<?> hookClass = hookLoader.loadHookClass(spec.hookClass());
      if (hookClass == null) {
        unloadable = true;
        return null;
      }
      Method method = hookClass.getDeclaredMethod(spec.hookMethod(), Call.class);
      method.setAccessible(true);
      loaded = new LoadedHook(method, hookLoader.getSwitch(method, spec.featureClass()));
    }
    return loaded;
  }
}
