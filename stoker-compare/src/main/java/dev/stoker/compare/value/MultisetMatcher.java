package dev.stoker.compare.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches actual values with expected values in any order, and returns the unmatched ones. */
public final class MultisetMatcher {
  /** A map key that is equal for identical values of the same side. */
  private record ExactKey(boolean isActual, long hash, @Nullable Object value) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ExactKey that
          && isActual == that.isActual
          && hash == that.hash
          && ValueEquivalence.EXACT.areEqual(value, that.value);
    }

    @Override
    public int hashCode() {
      return Long.hashCode(hash);
    }
  }

  private final ValueEquivalence equivalence;
  private final Map<ExactKey, ValueCount> countsByValue = new HashMap<>();

  /** Only values with the same hash under {@link #equivalence} can match. */
  private final Map<Long, List<ValueCount>> groupsByHash = new LinkedHashMap<>();

  public MultisetMatcher(ValueEquivalence equivalence) {
    this.equivalence = equivalence;
  }

  public static List<ValueCount> findUnmatched(
      @Nullable Object[] actual, @Nullable Object[] expected, ValueEquivalence equivalence) {
    MultisetMatcher matcher = new MultisetMatcher(equivalence);
    for (Object value : actual) {
      matcher.addValue(true, value);
    }
    for (Object value : expected) {
      matcher.addValue(false, value);
    }
    return matcher.drainUnmatched();
  }

  public void addValue(boolean isActual, @Nullable Object value) {
    ExactKey key = new ExactKey(isActual, ValueEquivalence.EXACT.hashValue(value), value);
    ValueCount count = countsByValue.get(key);
    if (count == null) {
      count = new ValueCount(isActual, value);
      countsByValue.put(key, count);
      long groupHash = equivalence.isExact() ? key.hash : equivalence.hashValue(value);
      groupsByHash.computeIfAbsent(groupHash, hash -> new ArrayList<>(2)).add(count);
    }
    count.addOccurrence();
  }

  public int getDistinctValueCount() {
    return countsByValue.size();
  }

  /** Matches the values added so far, removes them all, and returns those that did not match. */
  public List<ValueCount> drainUnmatched() {
    List<ValueCount> unmatched = new ArrayList<>();
    for (List<ValueCount> group : groupsByHash.values()) {
      BipartiteMatcher.matchGroup(group, equivalence);
      for (ValueCount count : group) {
        if (count.getUnmatchedCount() > 0) {
          unmatched.add(count);
        }
      }
    }
    countsByValue.clear();
    groupsByHash.clear();
    return unmatched;
  }
}
