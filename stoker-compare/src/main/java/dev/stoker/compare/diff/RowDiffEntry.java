package dev.stoker.compare.diff;

import dev.stoker.compare.value.CompositeValue;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of a diff.
 *
 * @param actual null if the row is missing
 * @param expected null if the row is unexpected
 * @param count the number of identical rows that this change represents
 * @param note text to print after the row; may be empty
 */
public record RowDiffEntry(
    @Nullable CompositeValue actual, @Nullable CompositeValue expected, long count, String note)
    implements Serializable {
  ChangeType getType() {
    if (actual == null) {
      return ChangeType.MISSING;
    }
    return expected == null ? ChangeType.UNEXPECTED : ChangeType.CHANGED;
  }

  CompositeValue getDisplayedRow() {
    return Objects.requireNonNull(actual != null ? actual : expected);
  }
}
