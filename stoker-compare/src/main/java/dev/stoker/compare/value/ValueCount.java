package dev.stoker.compare.value;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One distinct actual or expected value, with its total and unmatched number of occurrences. */
public final class ValueCount implements Serializable {
  private static final long serialVersionUID = 1;

  private final boolean isActual;
  private final @Nullable Object value;
  private long totalCount;
  private long unmatchedCount;

  ValueCount(boolean isActual, @Nullable Object value) {
    this.isActual = isActual;
    this.value = value;
  }

  public boolean isActual() {
    return isActual;
  }

  public @Nullable Object getValue() {
    return value;
  }

  public long getTotalCount() {
    return totalCount;
  }

  public long getUnmatchedCount() {
    return unmatchedCount;
  }

  void addOccurrence() {
    totalCount++;
    unmatchedCount++;
  }

  void markMatched(long count) {
    unmatchedCount -= count;
  }
}
