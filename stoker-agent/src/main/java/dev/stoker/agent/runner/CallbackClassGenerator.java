package dev.stoker.agent.runner;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Implements one method of an interface by a handler. A {@code java.lang.reflect.Proxy} would wrap
 * the checked exceptions by which Scala's test frameworks signal an outcome.
 */
final class CallbackClassGenerator extends ClassLoader {
  private static final String CLASS_NAME = "dev/stoker/agent/runner/GeneratedCallback";
  private static final String OBJECT = Type.getInternalName(Object.class);
  private static final String HANDLER_FIELD = "handler";

  private static final ClassValue<Class<?>> CLASS_BY_INTERFACE =
      new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
          byte[] classFile = generateClassFile(type);
          return new CallbackClassGenerator(type.getClassLoader())
              .defineClass(null, classFile, 0, classFile.length);
        }
      };

  private CallbackClassGenerator(ClassLoader parent) {
    super(parent);
  }

  /** {@code type} must have an {@code apply} or {@code execute} method with no primitive types. */
  static Object createInstance(Class<?> type, InvocationHandler handler)
      throws ReflectiveOperationException {
    Class<?> generated = CLASS_BY_INTERFACE.get(type);
    Object instance = generated.getConstructor().newInstance();
    generated.getField(HANDLER_FIELD).set(instance, handler);
    return instance;
  }

  private static byte[] generateClassFile(Class<?> type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC,
        CLASS_NAME,
        null,
        OBJECT,
        new String[] {Type.getInternalName(type)});
    writer.visitField(
        Opcodes.ACC_PUBLIC, HANDLER_FIELD, Type.getDescriptor(InvocationHandler.class), null, null);
    MethodVisitor constructor = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    for (Method method : type.getMethods()) {
      if (method.getName().matches("apply|execute")) {
        generateForwardingMethod(writer, method);
      }
    }
    return writer.toByteArray();
  }

  private static void generateForwardingMethod(ClassWriter writer, Method method) {
    MethodVisitor code =
        writer.visitMethod(
            Opcodes.ACC_PUBLIC, method.getName(), Type.getMethodDescriptor(method), null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(
        Opcodes.GETFIELD, CLASS_NAME, HANDLER_FIELD, Type.getDescriptor(InvocationHandler.class));
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitInsn(Opcodes.ACONST_NULL);
    code.visitLdcInsn(method.getParameterCount());
    code.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
    for (int index = 0; index < method.getParameterCount(); index++) {
      code.visitInsn(Opcodes.DUP);
      code.visitLdcInsn(index);
      code.visitVarInsn(Opcodes.ALOAD, index + 1);
      code.visitInsn(Opcodes.AASTORE);
    }
    code.visitMethodInsn(
        Opcodes.INVOKEINTERFACE,
        Type.getInternalName(InvocationHandler.class),
        "invoke",
        "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;",
        true);
    code.visitInsn(method.getReturnType() == void.class ? Opcodes.RETURN : Opcodes.ARETURN);
    code.visitMaxs(0, 0);
  }
}
