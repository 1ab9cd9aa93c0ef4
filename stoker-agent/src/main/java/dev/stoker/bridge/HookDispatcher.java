package dev.stoker.bridge;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the hooks of one patched method. Patched bytecode calls its public static methods. */
public final class HookDispatcher {
  private static volatile HookDispatcher[] dispatchersById = new HookDispatcher[0];

  private final List<Consumer<Call>> beforeHooks;
  private final List<Consumer<Call>> afterHooks;

  private HookDispatcher(List<Consumer<Call>> beforeHooks, List<Consumer<Call>> afterHooks) {
    this.beforeHooks = beforeHooks;
    this.afterHooks = afterHooks;
  }

  /** Returns the id that the patched method passes to {@link #createCallAndRunBeforeHooks}. */
  public static synchronized int register(
      List<Consumer<Call>> beforeHooks, List<Consumer<Call>> afterHooks) {
    int id = dispatchersById.length;
    HookDispatcher[] extended = Arrays.copyOf(dispatchersById, id + 1);
    extended[id] = new HookDispatcher(beforeHooks, afterHooks);
    dispatchersById = extended;
    return id;
  }

  public static Call createCallAndRunBeforeHooks(
      int id, @Nullable Object target, @Nullable Object[] args) throws Throwable {
    Call call = new Call(dispatchersById[id], target, args);
    List<Consumer<Call>> hooks = call.dispatcher.beforeHooks;
    for (int i = 0; i < hooks.size() && !call.skipped; i++) {
      hooks.get(i).accept(call);
      if (call.error != null) {
        throw call.error;
      }
    }
    return call;
  }

  /** Returns the value for the caller, which a hook may have replaced. */
  public static @Nullable Object runAfterHooksOnReturn(
      @Nullable Object result, Call call, @Nullable Object target) throws Throwable {
    call.result = result;
    call.target = target;
    runAfterHooks(call);
    if (call.error != null) {
      throw call.error;
    }
    return call.result;
  }

  /** Returns the error for the caller, which a hook may have replaced. */
  public static Throwable runAfterHooksOnThrow(Throwable error, Call call) {
    if (!call.ended) {
      call.error = error;
      runAfterHooks(call);
    }
    return call.error == null ? error : call.error;
  }

  private static void runAfterHooks(Call call) {
    call.ended = true;
    List<Consumer<Call>> hooks = call.dispatcher.afterHooks;
    for (int i = 0; i < hooks.size(); i++) {
      hooks.get(i).accept(call);
    }
  }
}
