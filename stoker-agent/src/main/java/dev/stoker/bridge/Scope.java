package dev.stoker.bridge;

import org.jspecify.annotations.Nullable;

/** The part of a run that owns the resources created during it: a class, a fixture or a test. */
public final class Scope {
  /** Owns the resources that no other scope unambiguously owns. It is never closed. */
  public static final Scope RUN = new Scope("the run", false, null);

  private final String name;
  private final boolean test;
  private final @Nullable Scope parent;
  private final long openedAtNanos = System.nanoTime();
  // Not a TestOutcome, because the bootstrap loader cannot load stoker-core. At most one is true.
  private volatile boolean failed;
  private volatile boolean skipped;
  private volatile String failure = "";

  /** The thread's current scope before this one was opened. */
  @Nullable Scope previousOnThread;

  Scope(String name, boolean test, @Nullable Scope parent) {
    this.name = name;
    this.test = test;
    this.parent = parent;
  }

  public String name() {
    return name;
  }

  public boolean isTest() {
    return test;
  }

  public @Nullable Scope parent() {
    return parent;
  }

  public long getElapsedMillis() {
    return (System.nanoTime() - openedAtNanos) / 1_000_000;
  }

  /** The name of a {@code TestOutcome} constant. */
  public String getOutcomeName() {
    return failed ? "FAILED" : skipped ? "SKIPPED" : "PASSED";
  }

  public boolean isFailed() {
    return failed;
  }

  public boolean isSkipped() {
    return skipped;
  }

  /**
   * The error and its causes, one per line, with the frames of a StackOverflowError; empty unless
   * the scope failed.
   */
  public String failure() {
    return failure;
  }

  public void skip() {
    skipped = true;
    failed = false;
  }

  public void fail(String error) {
    failed = true;
    skipped = false;
    failure = error;
  }

  public void fail(@Nullable Throwable error) {
    StringBuilder chain = new StringBuilder();
    // Bounded, since causes can form a cycle.
    for (int depth = 0; error != null && depth < 20; depth++, error = error.getCause()) {
      chain.append(error).append('\n');
      if (error instanceof StackOverflowError) {
        for (StackTraceElement frame : error.getStackTrace()) {
          chain.append("\tat ").append(frame).append('\n');
        }
      }
    }
    fail(chain.toString());
  }
}
