package dev.stoker.spark.track;

import java.util.function.BooleanSupplier;

/** A resource or setting that a scope created or changed in Spark. */
interface TrackedResource {
  /** Returns the subject of a message, such as "Temp view orders". */
  String getDescription();

  /** Whether a later test would still see it. */
  boolean isPresent();

  /**
   * Restores the previous state. Returns false if Stoker may not, since it does not own the
   * storage.
   */
  boolean release() throws Exception;

  /** The body of {@link #release}. */
  interface ReleaseAction {
    boolean run() throws Exception;
  }

  /** {@code releaseAction} runs only while {@code presenceCheck} is true. */
  static TrackedResource of(
      String description, BooleanSupplier presenceCheck, ReleaseAction releaseAction) {
    return new TrackedResource() {
      @Override
      public String getDescription() {
        return description;
      }

      @Override
      public boolean isPresent() {
        return presenceCheck.getAsBoolean();
      }

      @Override
      public boolean release() throws Exception {
        return !isPresent() || releaseAction.run();
      }
    };
  }
}
