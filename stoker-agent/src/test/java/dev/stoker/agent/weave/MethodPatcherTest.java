package dev.stoker.agent.weave;

import static dev.stoker.agent.weave.PatchingLoader.TARGET;
import static dev.stoker.agent.weave.PatchingLoader.newTarget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MethodPatcherTest {
  private static final List<String> EVENTS = new ArrayList<>();

  @BeforeEach
  void clearEvents() {
    EVENTS.clear();
  }

  static class RecordingHooks {
    @Hook(type = TARGET, before = "multiply", after = "multiply")
    static void recordCall(Call call) {
      if (call.hasCompleted()) {
        EVENTS.add("after " + call.getState() + " = " + call.result());
      } else {
        call.setState(call.getArgument(0) + " * " + call.getArgument(1));
        EVENTS.add("before " + call.<PatchTargetApi>getTarget().getName());
      }
    }

    @Hook(type = TARGET, after = "parse")
    static void recordError(Call call) {
      EVENTS.add(call.getError() == null ? "returned" : call.getError().getClass().getSimpleName());
    }
  }

  @Test
  void hooksSeeTargetArgumentsAndResultOfEachNestedCall() throws Exception {
    assertThat(newTarget("a", RecordingHooks.class).multiply(3, -2)).isEqualTo(-6);
    assertThat(EVENTS)
        .containsExactly("before a", "before a", "after 3 * 2 = 6", "after 3 * -2 = -6");
  }

  @Test
  void afterHookSeesOnlyAnExceptionThatLeavesTheMethod() throws Exception {
    PatchTargetApi target = newTarget("a", RecordingHooks.class);

    assertThat(target.parse("x", 7)).isEqualTo(7);
    assertThatThrownBy(() -> target.parse("x")).isInstanceOf(NumberFormatException.class);
    assertThat(EVENTS).containsExactly("returned", "NumberFormatException");
  }

  static class SkippingHooks {
    @Hook(type = TARGET, before = "multiply")
    static void returnConstant(Call call) {
      call.setResult(42L);
    }

    @Hook(type = TARGET, before = "append")
    static void skipVoidMethod(Call call) {
      call.setResult(null);
    }
  }

  @Test
  void beforeHookSkipsTheMethodAndItsOtherHooks() throws Exception {
    PatchTargetApi target = newTarget("a", SkippingHooks.class, RecordingHooks.class);
    StringBuilder output = new StringBuilder();

    target.append(output);

    assertThat(target.multiply(3, 2)).isEqualTo(42);
    assertThat(output).isEmpty();
    assertThat(EVENTS).isEmpty();
  }

  static class ReplacingHooks {
    @Hook(type = TARGET, before = "multiply")
    static void replaceArguments(Call call) {
      call.setArgument(0, 1L << 40);
      call.setArgument(1, call.<Integer>getArgument(1) + 1);
    }

    @Hook(type = TARGET, after = "parse", descriptor = "\\(Ljava/lang/String;\\)I")
    static void replaceResult(Call call) {
      call.setResult((Integer) call.result() + 100);
    }
  }

  @Test
  void beforeHookReplacesPrimitiveArguments() throws Exception {
    assertThat(newTarget("a", ReplacingHooks.class).multiply(3, 2)).isEqualTo(3L << 40);
  }

  @Test
  void afterHookReplacesResultOfSelectedOverloadOnly() throws Exception {
    PatchTargetApi target = newTarget("a", ReplacingHooks.class);

    assertThat(List.of(target.parse("1"), target.parse("1", 0))).containsExactly(101, 1);
  }

  static class StaticMethodHooks {
    @Hook(type = TARGET, before = "negate")
    static void doubleArgument(Call call) {
      call.setArgument(0, 2 * call.<Long>getArgument(0));
    }
  }

  @Test
  void patchesStaticMethod() throws Exception {
    assertThat(newTarget("a", StaticMethodHooks.class).multiply(3, -2)).isEqualTo(-12);
  }

  static class FailingHooks {
    @Hook(type = TARGET, before = "append")
    static void failBefore(Call call) {
      call.setError(new IOException("before"));
    }

    @Hook(type = TARGET, after = "parse")
    static void failAfter(Call call) {
      EVENTS.add("after");
      call.setError(new IOException("after", call.getError()));
    }
  }

  @Test
  void beforeHookThrowsInsteadOfTheMethod() throws Exception {
    PatchTargetApi target = newTarget("a", FailingHooks.class);
    StringBuilder output = new StringBuilder();

    assertThatThrownBy(() -> target.append(output)).hasMessage("before");
    assertThat(output).isEmpty();
  }

  @Test
  void afterHookReplacesResultOrExceptionAndRunsOnce() throws Exception {
    PatchTargetApi target = newTarget("a", FailingHooks.class);

    assertThatThrownBy(() -> target.parse("1")).hasMessage("after").hasNoCause();
    assertThatThrownBy(() -> target.parse("x"))
        .hasMessage("after")
        .hasCauseInstanceOf(NumberFormatException.class);
    assertThat(EVENTS).containsExactly("after", "after");
  }

  static class ConstructorHooks {
    @Hook(type = TARGET, before = "<init>")
    static void stripName(Call call) {
      call.setArgument(0, call.<String>getArgument(0).strip());
    }

    @Hook(type = TARGET, after = "<init>")
    static void recordName(Call call) {
      EVENTS.add(call.<PatchTargetApi>getTarget().getName());
    }
  }

  @Test
  void constructorHooksReplaceArgumentAndSeeInitializedTarget() throws Exception {
    assertThat(newTarget(" a ", ConstructorHooks.class).getName()).isEqualTo("a");
    assertThat(EVENTS).containsExactly("a");
  }

  @Test
  void afterHookDoesNotRunIfConstructorThrows() {
    assertThatThrownBy(() -> newTarget(" ", ConstructorHooks.class))
        .hasRootCauseMessage("name is empty");
    assertThat(EVENTS).isEmpty();
  }
}
