package dev.stoker.compare.support;

/**
 * Invalid input from a test. The entry points rethrow it as the public {@code BadInputException},
 * which the lower packages cannot throw without a package cycle.
 */
public final class InputValidationException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InputValidationException(String message) {
    super(message);
  }
}
