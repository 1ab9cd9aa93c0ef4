package dev.stoker.agent.weave;

import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;

/** Loads the agent's own hooks, which no setting switches. */
final class AgentHookLoader implements HookLoader {
  @Override
  public Class<?> loadHookClass(String name) throws ClassNotFoundException {
    return Class.forName(name);
  }

  @Override
  public BooleanSupplier getSwitch(Method hook, String featureClass) {
    return () -> true;
  }
}
