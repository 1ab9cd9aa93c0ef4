package dev.stoker.agent.index;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads the hooks of a class file at build time. */
public final class HookScanner {
  private static final String HOOK_DESCRIPTOR =
      Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Call.class));

  private HookScanner() {}

  /** Throws an {@link IllegalArgumentException} for a hook that could never run. */
  public static List<HookSpec> scan(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_CODE);
    List<HookSpec> hooks = new ArrayList<>();
    for (MethodNode method : type.methods) {
      AnnotationNode annotation = findAnnotation(method.invisibleAnnotations, Hook.class);
      if (annotation != null) {
        HookSpec hook = toSpec(type, method, annotation);
        validate(hook, method);
        hooks.add(hook);
      }
    }
    return hooks;
  }

  private static HookSpec toSpec(ClassNode type, MethodNode method, AnnotationNode hook) {
    Type hookClass = Type.getObjectType(type.name);
    AnnotationNode partOf = findAnnotation(type.invisibleAnnotations, PartOfFeature.class);
    Type featureClass =
        partOf == null ? hookClass : getAnnotationValueOrDefault(partOf, "value", hookClass);
    List<String> targets = getAnnotationValueOrDefault(hook, "type", List.of());
    return new HookSpec(
        featureClass.getClassName(),
        hookClass.getClassName(),
        method.name,
        targets.stream().map(name -> name.replace('.', '/')).toList(),
        getAnnotationValueOrDefault(hook, "before", List.of()),
        getAnnotationValueOrDefault(hook, "after", List.of()),
        getAnnotationValueOrDefault(hook, "descriptor", ".*"),
        getAnnotationValueOrDefault(hook, "optional", false),
        findAnnotation(method.invisibleAnnotations, AlwaysEnabled.class) != null
            || findAnnotation(type.invisibleAnnotations, AlwaysEnabled.class) != null);
  }

  private static void validate(HookSpec hook, MethodNode method) {
    if ((method.access & Opcodes.ACC_STATIC) == 0 || !method.desc.equals(HOOK_DESCRIPTOR)) {
      throw new IllegalArgumentException(
          "@Hook " + hook.displayName() + " must be static void, with one Call parameter.");
    }
    if (hook.targetClasses().isEmpty()
        || (hook.beforeMethods().isEmpty() && hook.afterMethods().isEmpty())) {
      throw new IllegalArgumentException(
          "@Hook " + hook.displayName() + " selects no method: " + hook.describeTargets());
    }
    Pattern.compile(hook.descriptorPattern());
  }

  private static @Nullable AnnotationNode findAnnotation(
      @Nullable List<AnnotationNode> annotations, Class<?> type) {
    if (annotations != null) {
      for (AnnotationNode annotation : annotations) {
        if (annotation.desc.equals(Type.getDescriptor(type))) {
          return annotation;
        }
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  private static <T> T getAnnotationValueOrDefault(
      AnnotationNode annotation, String name, T defaultValue) {
    // Names and values alternate.
    for (int i = 0; i < annotation.values.size(); i += 2) {
      if (annotation.values.get(i).equals(name)) {
        return (T) annotation.values.get(i + 1);
      }
    }
    return defaultValue;
  }
}
