package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.spark.run.CallStack;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A named value in a session, such as a view or a setting, that a scope has written. */
final class TrackedSessionValue<V> implements TrackedResource {
  private final String description;
  private final Supplier<@Nullable V> getter;
  private final Consumer<@Nullable V> setter;
  private final @Nullable V originalValue;
  private volatile @Nullable V writtenValue;

  /** For both {@code getter} and {@code setter}, null means that the value is absent. */
  TrackedSessionValue(
      String description, Supplier<@Nullable V> getter, Consumer<@Nullable V> setter) {
    this.description = description;
    this.getter = getter;
    this.setter = setter;
    this.originalValue = getter.get();
    this.writtenValue = originalValue;
  }

  /** Call from a hook that runs before and after a write, to record the old and the new value. */
  static void trackWrite(Call call, Object container, String description, Factory factory) {
    trackWriteUnless(callStack -> false, call, container, description, factory);
  }

  static void trackWriteUnless(
      Predicate<CallStack> isExempt,
      Call call,
      Object container,
      String description,
      Factory factory) {
    if (call.hasCompleted()) {
      if (call.getState() instanceof TrackedSessionValue<?> value) {
        value.recordWrittenValue();
      }
      return;
    }
    CallStack callStack = new CallStack();
    if (!isExempt.test(callStack)) {
      call.setState(
          ResourceRegistry.getInstance()
              .register(
                  new ResourceRegistry.Key(container, description),
                  callStack,
                  () -> factory.create(description)));
    }
  }

  interface Factory {
    TrackedSessionValue<?> create(String description);
  }

  @Override
  public String getDescription() {
    return description;
  }

  @Override
  public boolean isPresent() {
    return writtenValue != null && isChangeInEffect();
  }

  /** Also restores an outer scope's view or setting that this scope removed. */
  @Override
  public boolean release() {
    if (isChangeInEffect()) {
      setter.accept(originalValue);
    }
    return true;
  }

  private void recordWrittenValue() {
    writtenValue = getter.get();
  }

  /** False if an overlapping scope has written the value since. */
  private boolean isChangeInEffect() {
    return !Objects.equals(writtenValue, originalValue)
        && Objects.equals(writtenValue, getter.get());
  }
}
