package dev.stoker.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.agent.index.HookIndex;
import dev.stoker.agent.index.HookMatcher;
import dev.stoker.agent.index.HookSpec;
import dev.stoker.bridge.Hook;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** One jar serves every Spark, so each call in it must link, also on paths that few tests take. */
@Tag("spark")
class LinkageTest {
  private static final Path CLASS_DIRECTORY = Path.of("target/classes");

  @Test
  void everyCallIntoSparkOrScalaLinks() throws IOException {
    List<MethodInsnNode> calls = new ArrayList<>();
    for (MethodNode method : readAllMethods()) {
      for (var instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call
            && call.owner.matches("(org/apache|scala|py4j)/.*")) {
          calls.add(call);
        }
      }
    }
    Set<String> unlinkable = new TreeSet<>();
    calls.stream()
        .filter(call -> !isLinkable(call))
        .forEach(c -> unlinkable.add(c.owner + "." + c.name));
    assertThat(calls).hasSizeGreaterThan(100);
    assertThat(unlinkable).isEmpty();
  }

  @Test
  void everyAnnotatedHookIsIndexed() throws IOException {
    List<String> annotated = new ArrayList<>();
    for (MethodNode method : readAllMethods()) {
      for (AnnotationNode annotation : orEmpty(method.invisibleAnnotations)) {
        if (annotation.desc.equals(Type.getDescriptor(Hook.class))) {
          annotated.add(method.name);
        }
      }
    }
    assertThat(annotated).hasSizeGreaterThan(20);
    assertThat(readIndexedHooks())
        .extracting(HookSpec::hookMethod)
        .containsExactlyInAnyOrderElementsOf(annotated);
  }

  /** An optional hook is exempt if another optional hook of its feature serves this Spark. */
  @Test
  void everyHookResolvesItsMethods() throws IOException {
    List<HookSpec> unresolved = new ArrayList<>();
    Set<String> featuresWithAlternative = new TreeSet<>();
    for (HookSpec hook : readIndexedHooks()) {
      if (!HookMatcher.canPatchTargetClasses(hook, LinkageTest.class.getClassLoader())) {
        unresolved.add(hook);
      } else if (hook.optional()) {
        featuresWithAlternative.add(hook.featureClass());
      }
    }
    unresolved.removeIf(
        hook -> hook.optional() && featuresWithAlternative.contains(hook.featureClass()));
    // spark-hive is not on this class path. tests/test_same_answers.py runs its one hook.
    assertThat(unresolved)
        .extracting(HookSpec::hookMethod)
        .containsExactly("relocateCatalogIfMetastoreLocked");
  }

  private static List<HookSpec> readIndexedHooks() throws IOException {
    return HookIndex.read(Files.newInputStream(CLASS_DIRECTORY.resolve(HookIndex.SPARK_RESOURCE)))
        .getHooks();
  }

  private static boolean isLinkable(MethodInsnNode call) {
    try {
      Class<?> owner =
          Class.forName(call.owner.replace('/', '.'), false, LinkageTest.class.getClassLoader());
      MethodType type = MethodType.fromMethodDescriptorString(call.desc, owner.getClassLoader());
      // Unlike getMethods(), this loads no class that only the owner's other methods name.
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
      if (call.name.equals("<init>")) {
        return lookup.findConstructor(owner, type) != null;
      }
      MethodHandle handle =
          call.getOpcode() == Opcodes.INVOKESTATIC
              ? lookup.findStatic(owner, call.name, type)
              : lookup.findVirtual(owner, call.name, type);
      return handle != null && owner.isInterface() == call.itf;
    } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
      return false;
    }
  }

  private static List<MethodNode> readAllMethods() throws IOException {
    List<MethodNode> methods = new ArrayList<>();
    try (Stream<Path> files = Files.walk(CLASS_DIRECTORY)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassNode type = new ClassNode(Opcodes.ASM9);
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        methods.addAll(type.methods);
      }
    }
    return methods;
  }

  private static <T> List<T> orEmpty(List<T> list) {
    return list == null ? List.of() : list;
  }
}
