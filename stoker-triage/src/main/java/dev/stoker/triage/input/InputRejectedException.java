package dev.stoker.triage.input;

/** Stops reading an input. The message is printed after the input's name: "is empty". */
public final class InputRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InputRejectedException(String message) {
    super(message, null, false, false);
  }
}
