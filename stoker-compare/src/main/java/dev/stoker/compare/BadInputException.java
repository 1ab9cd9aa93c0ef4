package dev.stoker.compare;

import dev.stoker.compare.support.InputValidationException;
import java.util.function.Supplier;

/** An invalid table, option or DataFrame. The error is in the test, not in the code under test. */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  BadInputException(String message) {
    super(message);
  }

  /**
   * Runs {@code action}, and rethrows the lower packages' validation errors as this public type.
   */
  static <T> T runAndRethrowValidationErrors(Supplier<T> action) {
    try {
      return action.get();
    } catch (InputValidationException e) {
      BadInputException translated = new BadInputException(String.valueOf(e.getMessage()));
      translated.setStackTrace(e.getStackTrace());
      throw translated;
    }
  }
}
