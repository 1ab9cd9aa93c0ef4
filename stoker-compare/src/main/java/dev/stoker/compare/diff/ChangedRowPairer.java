package dev.stoker.compare.diff;

import static dev.stoker.compare.value.ValueFormatter.formatCount;

import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.UnmatchedRows;
import dev.stoker.compare.value.ValueCount;
import dev.stoker.compare.value.ValueEquivalence;
import dev.stoker.compare.value.ValueOrdering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pairs unexpected rows with missing rows, by key or by similarity, so that a diff shows each pair
 * as one changed row.
 */
final class ChangedRowPairer {
  private record CandidatePair(int unexpectedIndex, int missingIndex, double distance) {}

  private ChangedRowPairer() {}

  /** Returns the changed rows and the remaining missing and unexpected rows, sorted by key. */
  static List<RowDiffEntry> pairRowsIntoDiffEntries(
      UnmatchedRows unmatched, ValueEquivalence equivalence) {
    List<ValueCount> unexpected = unmatched.getUnexpected().getSample();
    List<ValueCount> missing = unmatched.getMissing().getSample();
    long[] unpairedUnexpected =
        unexpected.stream().mapToLong(ValueCount::getUnmatchedCount).toArray();
    long[] unpairedMissing = missing.stream().mapToLong(ValueCount::getUnmatchedCount).toArray();
    List<RowDiffEntry> changes = new ArrayList<>();
    for (CandidatePair pair : listCandidatePairs(unexpected, missing, equivalence)) {
      long count =
          Math.min(unpairedUnexpected[pair.unexpectedIndex], unpairedMissing[pair.missingIndex]);
      if (count > 0) {
        unpairedUnexpected[pair.unexpectedIndex] -= count;
        unpairedMissing[pair.missingIndex] -= count;
        CompositeValue actual = getRow(unexpected.get(pair.unexpectedIndex));
        CompositeValue expected = getRow(missing.get(pair.missingIndex));
        changes.add(new RowDiffEntry(actual, expected, count, formatRepeatNote(count)));
      }
    }
    addUnpairedRows(missing, unpairedMissing, changes);
    addUnpairedRows(unexpected, unpairedUnexpected, changes);
    changes.sort(Comparator.comparing(RowDiffEntry::getDisplayedRow, ValueOrdering::compareRows));
    return changes;
  }

  /** Lists the pairs that may be two versions of one row, the most similar first. */
  private static List<CandidatePair> listCandidatePairs(
      List<ValueCount> unexpected, List<ValueCount> missing, ValueEquivalence equivalence) {
    List<CandidatePair> pairs = new ArrayList<>();
    for (int unexpectedIndex = 0; unexpectedIndex < unexpected.size(); unexpectedIndex++) {
      for (int missingIndex = 0; missingIndex < missing.size(); missingIndex++) {
        CompositeValue actual = getRow(unexpected.get(unexpectedIndex));
        CompositeValue expected = getRow(missing.get(missingIndex));
        if (canPairRows(actual, expected, equivalence)) {
          double distance = computeDistance(actual, expected, equivalence);
          pairs.add(new CandidatePair(unexpectedIndex, missingIndex, distance));
        }
      }
    }
    pairs.sort(Comparator.comparingDouble(CandidatePair::distance));
    return pairs;
  }

  private static void addUnpairedRows(
      List<ValueCount> rows, long[] unpairedCounts, List<RowDiffEntry> changes) {
    for (int i = 0; i < unpairedCounts.length; i++) {
      ValueCount count = rows.get(i);
      if (unpairedCounts[i] > 0) {
        // Without both counts, a surplus duplicate would look like a row that both sides have.
        long matchedCount = count.getTotalCount() - count.getUnmatchedCount();
        String note =
            matchedCount == 0
                ? formatRepeatNote(unpairedCounts[i])
                : "(%s in actual, %s in expected)"
                    .formatted(
                        formatCount(count.isActual() ? count.getTotalCount() : matchedCount),
                        formatCount(count.isActual() ? matchedCount : count.getTotalCount()));
        CompositeValue actual = count.isActual() ? getRow(count) : null;
        CompositeValue expected = count.isActual() ? null : getRow(count);
        changes.add(new RowDiffEntry(actual, expected, unpairedCounts[i], note));
      }
    }
  }

  private static String formatRepeatNote(long count) {
    return count == 1 ? "" : "(" + formatCount(count) + " times)";
  }

  private static CompositeValue getRow(ValueCount count) {
    return (CompositeValue) Objects.requireNonNull(count.getValue());
  }

  /** Requires equal keys or, without key columns, that at most half of the columns differ. */
  private static boolean canPairRows(
      CompositeValue actual, CompositeValue expected, ValueEquivalence equivalence) {
    Object[] actualKeys = CompositeValue.collectKeyColumnValues(actual).toArray();
    if (actualKeys.length > 0) {
      Object[] expectedKeys = CompositeValue.collectKeyColumnValues(expected).toArray();
      return equivalence.areEqual(
          CompositeValue.ofList(actualKeys, true), CompositeValue.ofList(expectedKeys, true));
    }
    int differingCount = 0;
    for (int i = 0; i < actual.items().length; i++) {
      differingCount += equivalence.areEqual(actual.items()[i], expected.items()[i]) ? 0 : 1;
    }
    return differingCount <= (actual.items().length + 1) / 2;
  }

  /**
   * Returns a distance from 0 (equal) to 1. The number of differing cells dominates, and the size
   * of numeric differences breaks ties.
   */
  private static double computeDistance(
      @Nullable Object actual, @Nullable Object expected, ValueEquivalence equivalence) {
    if (actual instanceof CompositeValue a && expected instanceof CompositeValue e) {
      int minLength = Math.min(a.items().length, e.items().length);
      int maxLength = Math.max(a.items().length, e.items().length);
      double sum = maxLength - minLength;
      for (int i = 0; i < minLength; i++) {
        sum += computeDistance(a.items()[i], e.items()[i], equivalence);
      }
      return sum / Math.max(1, maxLength);
    } else if (equivalence.areEqual(actual, expected)) {
      return 0;
    } else if (actual instanceof Number a && expected instanceof Number e) {
      double delta = Math.abs(a.doubleValue() - e.doubleValue());
      double relativeDelta = delta / (Math.abs(a.doubleValue()) + Math.abs(e.doubleValue()));
      return Double.isNaN(relativeDelta) ? 1 : 0.9 + 0.1 * relativeDelta;
    }
    return 1;
  }
}
