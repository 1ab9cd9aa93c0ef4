package dev.stoker.bridge;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of a patched method, as a hook sees it. */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public final class Call {
  final HookDispatcher dispatcher;
  private final @Nullable Object[] args;
  @Nullable Object target;
  @Nullable Object result;
  @Nullable Throwable error;
  boolean skipped;
  boolean ended;
  private @Nullable Object rememberedValue;

  Call(HookDispatcher dispatcher, @Nullable Object target, @Nullable Object[] args) {
    this.dispatcher = dispatcher;
    this.target = target;
    this.args = args;
  }

  public <T> T getTarget() {
    return (T) Objects.requireNonNull(target, "target");
  }

  public int getArgumentCount() {
    return args.length;
  }

  /** An argument that is known not to be null. */
  public <T> T getArgument(int index) {
    return (T) Objects.requireNonNull(args[index], "argument");
  }

  public @Nullable Object getNullableArgument(int index) {
    return args[index];
  }

  /** Before the method runs, replaces the argument at {@code index}. */
  public void setArgument(int index, @Nullable Object value) {
    args[index] = value;
  }

  /** Whether the method has run, for a hook that is both before and after it. */
  public boolean hasCompleted() {
    return ended;
  }

  public @Nullable Object result() {
    return result;
  }

  public @Nullable Throwable getError() {
    return error;
  }

  /** Returns {@code value} to the caller. Before the method runs, that skips it. */
  public void setResult(@Nullable Object value) {
    result = value;
    skipped = true;
  }

  /** Throws {@code failure} to the caller. Before the method runs, that skips it. */
  public void setError(Throwable failure) {
    error = failure;
  }

  public boolean skipped() {
    return skipped;
  }

  /** Stores a value for the hooks that run after the method. All hooks of a call share it. */
  public void setState(@Nullable Object value) {
    rememberedValue = value;
  }

  public <T> @Nullable T getState() {
    return (T) rememberedValue;
  }
}
