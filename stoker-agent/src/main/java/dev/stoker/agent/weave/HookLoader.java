package dev.stoker.agent.weave;

import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Loads the hook classes of one jar, and finds the settings that switch their hooks. */
interface HookLoader {
  /** Returns null if this jar's hooks must not run, as on an unsupported Spark version. */
  @Nullable Class<?> loadHookClass(String name) throws ReflectiveOperationException;

  /** Returns a supplier of whether the settings currently allow {@code hook} to run. */
  BooleanSupplier getSwitch(Method hook, String featureClass) throws ReflectiveOperationException;
}
