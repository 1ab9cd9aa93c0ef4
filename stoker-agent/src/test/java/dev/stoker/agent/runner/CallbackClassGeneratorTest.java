package dev.stoker.agent.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class CallbackClassGeneratorTest {
  @Test
  @SuppressWarnings("unchecked")
  void passesArgumentsInOrderAndReturnsTheResult() throws ReflectiveOperationException {
    var function =
        (BiFunction<Object, Object, Object>)
            CallbackClassGenerator.createInstance(
                BiFunction.class, (instance, method, arguments) -> List.of(arguments));
    assertThat(function.apply("first", "second")).isEqualTo(List.of("first", "second"));
  }

  @Test
  void throwsACheckedExceptionUnwrapped() throws ReflectiveOperationException {
    IOException error = new IOException();
    var executor =
        (Executor)
            CallbackClassGenerator.createInstance(
                Executor.class,
                (instance, method, arguments) -> {
                  throw error;
                });
    assertThatThrownBy(() -> executor.execute(() -> {})).isSameAs(error);
  }
}
