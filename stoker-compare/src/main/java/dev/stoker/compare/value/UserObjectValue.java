package dev.stoker.compare.value;

import java.io.Serializable;

/** An instance of a user's class, which is compared with its own {@code equals} method. */
public record UserObjectValue(Object object) implements Serializable {
  /** A task returns values only for display, and {@code object} may not be serializable. */
  private Object writeReplace() {
    return new TextRepresentedValue(object.toString());
  }
}
