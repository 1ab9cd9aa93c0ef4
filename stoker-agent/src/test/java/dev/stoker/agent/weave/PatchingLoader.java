package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.agent.index.HookScanner;
import dev.stoker.agent.index.HookSpec;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Defines a copy of {@link PatchTarget} that is patched with the hooks of the given classes. */
final class PatchingLoader extends ClassLoader {
  static final String TARGET = "dev.stoker.agent.weave.PatchTarget";

  private PatchingLoader() {
    super(PatchingLoader.class.getClassLoader());
  }

  static PatchTargetApi newTarget(String name, Class<?>... hookClasses) throws Exception {
    return newTarget(name, new AgentHookLoader(), hookClasses);
  }

  static PatchTargetApi newTarget(String name, HookLoader hookLoader, Class<?>... hookClasses)
      throws Exception {
    List<HookSpec> hooks = new ArrayList<>();
    for (Class<?> hookClass : hookClasses) {
      hooks.addAll(HookScanner.scan(readClassFile(hookClass.getName())));
    }
    PatchingLoader loader = new PatchingLoader();
    FeatureRegistry features = new FeatureRegistry(new HookIndex(hooks), hookLoader, loader);
    byte[] patched = features.patchClass(TARGET.replace('.', '/'), readClassFile(TARGET));
    Class<?> type = loader.defineClass(TARGET, patched, 0, patched.length);
    return (PatchTargetApi) type.getConstructor(String.class).newInstance(name);
  }

  private static byte[] readClassFile(String className) throws IOException {
    String resource = "/" + className.replace('.', '/') + ".class";
    try (InputStream input = PatchingLoader.class.getResourceAsStream(resource)) {
      return input.readAllBytes();
    }
  }
}
