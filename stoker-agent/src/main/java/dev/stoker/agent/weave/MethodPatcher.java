package dev.stoker.agent.weave;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Wraps a method's code like this:
 *
 * <pre>
 * Call call = HookDispatcher.createCallAndRunBeforeHooks(id, this, args);
 * if (!call.skipped()) {
 *   args = call's args;
 *   try { return HookDispatcher.runAfterHooksOnReturn(original code, call, this); }
 *   catch (Throwable t) { throw HookDispatcher.runAfterHooksOnThrow(t, call); }
 * }
 * return call.result();
 * </pre>
 */
final class MethodPatcher extends GeneratorAdapter {
  private static final Type DISPATCHER = Type.getObjectType("dev/stoker/bridge/HookDispatcher");
  private static final Type CALL = Type.getObjectType("dev/stoker/bridge/Call");
  private static final String CALL_CLASS_NAME = CALL.getClassName();

  private final int dispatcherId;
  private final boolean hasBeforeHooks;
  private final boolean hasAfterHooks;
  private final boolean constructor;
  private final Label bodyStart = new Label();
  private final Label skippedReturn = new Label();
  private int callLocal;

  MethodPatcher(
      MethodVisitor next,
      int access,
      String name,
      String descriptor,
      int dispatcherId,
      boolean hasBeforeHooks,
      boolean hasAfterHooks) {
    super(Opcodes.ASM9, next, access, name, descriptor);
    this.dispatcherId = dispatcherId;
    this.hasBeforeHooks = hasBeforeHooks;
    this.hasAfterHooks = hasAfterHooks;
    this.constructor = name.equals("<init>");
  }

  @Override
  public void visitCode() {
    super.visitCode();
    push(dispatcherId);
    emitLoadThisOrNull(!constructor);
    loadArgArray();
    invokeStatic(
        DISPATCHER,
        Method.getMethod(CALL_CLASS_NAME + " createCallAndRunBeforeHooks(int, Object, Object[])"));
    callLocal = newLocal(CALL);
    storeLocal(callLocal);
    if (canSkipMethodBody()) {
      loadLocal(callLocal);
      invokeVirtual(CALL, Method.getMethod("boolean skipped()"));
      ifZCmp(NE, skippedReturn);
    }
    Type[] parameters = getArgumentTypes();
    for (int i = 0; hasBeforeHooks && i < parameters.length; i++) {
      loadLocal(callLocal);
      push(i);
      invokeVirtual(CALL, Method.getMethod("Object getNullableArgument(int)"));
      unbox(parameters[i]);
      storeArg(i);
    }
    mark(bodyStart);
  }

  @Override
  public void visitInsn(int opcode) {
    if (hasAfterHooks && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      box(getReturnType());
      loadLocal(callLocal);
      emitLoadThisOrNull(true);
      invokeStatic(
          DISPATCHER,
          Method.getMethod(
              "Object runAfterHooksOnReturn(Object, " + CALL_CLASS_NAME + ", Object)"));
      emitResultCast();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (hasAfterHooks && !constructor) {
      Label handler = mark();
      mv.visitTryCatchBlock(bodyStart, handler, handler, null);
      visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      loadLocal(callLocal);
      invokeStatic(
          DISPATCHER,
          Method.getMethod("Throwable runAfterHooksOnThrow(Throwable, " + CALL_CLASS_NAME + ")"));
      throwException();
    }
    if (canSkipMethodBody()) {
      mark(skippedReturn);
      visitFrame(Opcodes.F_NEW, 0, new Object[0], 0, new Object[0]);
      loadLocal(callLocal);
      invokeVirtual(CALL, Method.getMethod("Object result()"));
      emitResultCast();
      returnValue();
    }
    super.visitMaxs(maxStack, maxLocals);
  }

  private boolean canSkipMethodBody() {
    return hasBeforeHooks && !constructor;
  }

  private void emitLoadThisOrNull(boolean initialized) {
    if (initialized && (getAccess() & Opcodes.ACC_STATIC) == 0) {
      loadThis();
    } else {
      mv.visitInsn(Opcodes.ACONST_NULL);
    }
  }

  private void emitResultCast() {
    if (getReturnType().getSort() == Type.VOID) {
      pop();
    } else {
      unbox(getReturnType());
    }
  }
}
