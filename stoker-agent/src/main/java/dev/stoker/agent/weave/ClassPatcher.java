package dev.stoker.agent.weave;

import dev.stoker.agent.index.HookMatcher;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.HookDispatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Inserts hook calls into one class. It adds no member, so it can retransform a loaded class. */
final class ClassPatcher extends ClassVisitor {
  private final Map<LazyHookInvoker, HookMatcher> matchers = new LinkedHashMap<>();

  private ClassPatcher(ClassWriter writer, List<LazyHookInvoker> hooks) {
    super(Opcodes.ASM9, writer);
    for (LazyHookInvoker hook : hooks) {
      matchers.put(hook, new HookMatcher(hook.spec));
    }
  }

  /** Disables the feature of each required hook whose methods the class lacks. */
  static byte[] patch(byte[] classFile, List<LazyHookInvoker> hooks) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    ClassPatcher patcher = new ClassPatcher(writer, hooks);
    reader.accept(patcher, ClassReader.EXPAND_FRAMES);
    byte[] patched = writer.toByteArray();
    for (Map.Entry<LazyHookInvoker, HookMatcher> entry : patcher.matchers.entrySet()) {
      LazyHookInvoker hook = entry.getKey();
      if (entry.getValue().isPatchable()) {
        hook.markPatched();
      } else if (!entry.getValue().areTargetMethodsDeclared() && !hook.spec.optional()) {
        hook.feature.disableForMissingTargetMethod(hook.spec);
      }
    }
    return patched;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    List<Consumer<Call>> beforeHooks = new ArrayList<>();
    List<Consumer<Call>> afterHooks = new ArrayList<>();
    for (Map.Entry<LazyHookInvoker, HookMatcher> entry : matchers.entrySet()) {
      LazyHookInvoker hook = entry.getKey();
      entry.getValue().matchDeclaredMethod(access, name, descriptor);
      if (hook.spec.matchesBeforeTarget(name, descriptor)) {
        beforeHooks.add(hook);
      }
      if (hook.spec.matchesAfterTarget(name, descriptor)) {
        afterHooks.add(hook);
      }
    }
    if (!HookMatcher.hasCode(access) || (beforeHooks.isEmpty() && afterHooks.isEmpty())) {
      return method;
    }
    int id = HookDispatcher.register(beforeHooks, afterHooks);
    return new MethodPatcher(
        method, access, name, descriptor, id, !beforeHooks.isEmpty(), !afterHooks.isEmpty());
  }
}
