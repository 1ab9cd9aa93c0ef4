package dev.stoker.agent.index;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Checks whether one class declares the methods that a hook runs before and after. */
public final class HookMatcher {
  private final HookSpec hook;
  private boolean beforeDeclared;
  private boolean afterDeclared;
  private boolean hasPatchableMethod;

  public HookMatcher(HookSpec hook) {
    this.hook = hook;
    this.beforeDeclared = hook.beforeMethods().isEmpty();
    this.afterDeclared = hook.afterMethods().isEmpty();
  }

  /**
   * Whether {@code loader} has a target class that the hook can patch and, unless the hook is
   * optional, none that lacks its methods. It reads class files, and loads no class.
   */
  public static boolean canPatchTargetClasses(HookSpec hook, ClassLoader loader)
      throws IOException {
    boolean patchable = false;
    for (String target : hook.targetClasses()) {
      try (InputStream classFile = loader.getResourceAsStream(target + ".class")) {
        if (classFile != null) {
          HookMatcher matcher = new HookMatcher(hook);
          matcher.matchAllDeclaredMethods(new ClassReader(classFile));
          if (!matcher.areTargetMethodsDeclared() && !hook.optional()) {
            return false;
          }
          patchable |= matcher.isPatchable();
        }
      }
    }
    return patchable;
  }

  /** Whether a method with these access flags has code of its own. */
  public static boolean hasCode(int access) {
    return (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE)) == 0;
  }

  /** Takes one method of the class into account. */
  public void matchDeclaredMethod(int access, String name, String descriptor) {
    boolean before = hook.matchesBeforeTarget(name, descriptor);
    boolean after = hook.matchesAfterTarget(name, descriptor);
    beforeDeclared |= before;
    afterDeclared |= after;
    hasPatchableMethod |= (before || after) && hasCode(access);
  }

  /** Abstract methods count, since a class of one Spark version can be an interface in the next. */
  public boolean areTargetMethodsDeclared() {
    return beforeDeclared && afterDeclared;
  }

  public boolean isPatchable() {
    return areTargetMethodsDeclared() && hasPatchableMethod;
  }

  private void matchAllDeclaredMethods(ClassReader reader) {
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            matchDeclaredMethod(access, name, descriptor);
            return null;
          }
        },
        ClassReader.SKIP_CODE);
  }
}
