package dev.stoker.spark.compat;

import static org.apache.xbean.asm9.Opcodes.ACC_FINAL;
import static org.apache.xbean.asm9.Opcodes.ACC_PRIVATE;
import static org.apache.xbean.asm9.Opcodes.ACC_PUBLIC;
import static org.apache.xbean.asm9.Opcodes.ACC_SUPER;
import static org.apache.xbean.asm9.Opcodes.ACC_TRANSIENT;
import static org.apache.xbean.asm9.Opcodes.INVOKESPECIAL;
import static org.apache.xbean.asm9.Opcodes.V17;

import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Label;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.commons.GeneratorAdapter;
import org.apache.xbean.asm9.commons.Method;

/**
 * A subclass of one of Spark's plan nodes, generated at run time because javac cannot extend them
 * and their constructors differ by version. It has the parent's simple name, so it prints, matches
 * and compares as the parent does. Copies of its instances are instances of the subclass.
 */
public final class GeneratedPlanNodeSubclass<
    T extends TreeNode<?>, O extends PlanNodeMethodOverrides<T>> {
  static final String SUPER_METHOD_PREFIX = "super$";
  private static final String OVERRIDES_FIELD = "overrides";

  private final Class<? extends T> parent;
  private final Class<?> generatedClass;

  /**
   * @param packageLookup a lookup in the package of {@code overrides}, where the subclass is
   *     defined
   * @param overrides a class with one constructor, which takes the node
   */
  public GeneratedPlanNodeSubclass(
      MethodHandles.Lookup packageLookup, Class<? extends T> parent, Class<O> overrides) {
    this.parent = parent;
    try {
      this.generatedClass =
          packageLookup.defineClass(new BytecodeWriter(parent, overrides).generateClassFile());
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot extend " + parent.getName(), e);
    }
  }

  /**
   * Whether {@code node} is exactly the parent class. Another library's subclass must not be
   * replaced.
   */
  public boolean isExactParentClassInstance(Object node) {
    return node.getClass() == parent;
  }

  public T createNode(Object... arguments) {
    return ReflectiveAccess.create(generatedClass, arguments);
  }

  public T copyAsSubclassInstance(TreeNode<?> original) {
    return createNode(CaseClassFactory.getConstructorArguments(original));
  }

  public O getOverrides(T node) {
    return ReflectiveAccess.get(node, OVERRIDES_FIELD);
  }

  private static final class BytecodeWriter {
    private final Class<?> parent;
    private final Class<?> overrides;
    private final Type generatedType;
    private final Type overridesType;
    private final Method constructor;
    private final ClassWriter classWriter = new ClassWriter(ClassWriter.COMPUTE_FRAMES);

    BytecodeWriter(Class<?> parent, Class<?> overrides) {
      this.parent = parent;
      this.overrides = overrides;
      String name = overrides.getPackageName() + "." + parent.getSimpleName();
      generatedType = Type.getObjectType(name.replace('.', '/'));
      overridesType = Type.getType(overrides);
      constructor = Method.getMethod(CaseClassFactory.getPrimaryConstructor(parent));
    }

    byte[] generateClassFile() {
      int access = ACC_PUBLIC | ACC_FINAL | ACC_SUPER;
      classWriter.visit(
          V17, access, generatedType.getInternalName(), null, Type.getInternalName(parent), null);
      classWriter.visitField(
          ACC_PRIVATE | ACC_TRANSIENT, OVERRIDES_FIELD, overridesType.getDescriptor(), null, null);
      writeConstructor();
      writeCopyMethod();
      for (var method : overrides.getMethods()) {
        if (method.getDeclaringClass() != Object.class && !method.isBridge()) {
          Method inherited = findInheritedMethod(method.getName(), method.getParameterCount());
          writeOverride(inherited, Method.getMethod(method));
          writeSuperAccessor(inherited);
        }
      }
      return classWriter.toByteArray();
    }

    private void writeConstructor() {
      GeneratorAdapter code = beginMethod(constructor);
      emitSuperCall(code, constructor);
      code.loadThis();
      code.newInstance(overridesType);
      code.dup();
      code.loadThis();
      code.invokeConstructor(
          overridesType, Method.getMethod(overrides.getDeclaredConstructors()[0]));
      code.putField(generatedType, OVERRIDES_FIELD, overridesType);
      endMethod(code);
    }

    private void writeCopyMethod() {
      GeneratorAdapter code =
          beginMethod(findInheritedMethod("copy", constructor.getArgumentTypes().length));
      code.newInstance(generatedType);
      code.dup();
      code.loadArgs();
      code.invokeConstructor(generatedType, constructor);
      endMethod(code);
    }

    /** The field is null during the parent's constructor, and in a deserialized copy. */
    private void writeOverride(Method inherited, Method target) {
      GeneratorAdapter code = beginMethod(inherited);
      Label superCall = code.newLabel();
      code.loadThis();
      code.getField(generatedType, OVERRIDES_FIELD, overridesType);
      code.ifNull(superCall);
      code.loadThis();
      code.getField(generatedType, OVERRIDES_FIELD, overridesType);
      code.loadArgs();
      code.invokeVirtual(overridesType, target);
      if (inherited.getReturnType().getSort() == Type.OBJECT) {
        code.checkCast(inherited.getReturnType());
      }
      code.returnValue();
      code.mark(superCall);
      emitSuperCall(code, inherited);
      endMethod(code);
    }

    private void writeSuperAccessor(Method inherited) {
      GeneratorAdapter code =
          beginMethod(
              new Method(SUPER_METHOD_PREFIX + inherited.getName(), inherited.getDescriptor()));
      emitSuperCall(code, inherited);
      endMethod(code);
    }

    /** Prefers the target of a bridge method, since the bridge calls it. */
    private Method findInheritedMethod(String name, int parameterCount) {
      return Arrays.stream(parent.getMethods())
          .filter(m -> m.getName().equals(name) && m.getParameterCount() == parameterCount)
          .min(Comparator.comparing(java.lang.reflect.Method::isBridge))
          .map(Method::getMethod)
          .orElseThrow(() -> new NoSuchMethodError(parent.getName() + "." + name));
    }

    private GeneratorAdapter beginMethod(Method signature) {
      return new GeneratorAdapter(ACC_PUBLIC, signature, null, null, classWriter);
    }

    private void emitSuperCall(GeneratorAdapter code, Method method) {
      code.loadThis();
      code.loadArgs();
      String owner = Type.getInternalName(parent);
      code.visitMethodInsn(INVOKESPECIAL, owner, method.getName(), method.getDescriptor(), false);
    }

    private static void endMethod(GeneratorAdapter code) {
      code.returnValue();
      code.endMethod();
    }
  }
}
