package dev.stoker.compare.diff;

import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.CompositeValue.CompositeType;
import dev.stoker.compare.value.MultisetMatcher;
import dev.stoker.compare.value.TextRepresentedValue;
import dev.stoker.compare.value.ValueCount;
import dev.stoker.compare.value.ValueEquivalence;
import dev.stoker.compare.value.ValueFormatter;
import dev.stoker.compare.value.ValueOrdering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the innermost values in which two rows differ. */
final class CellDiffFinder {
  /** Represents an array element or a map entry that only the other side has. */
  private static final TextRepresentedValue ABSENT = new TextRepresentedValue("nothing");

  /** Two different values at a {@code path} such as {@code tags[1].name}. */
  record CellDiff(String path, @Nullable Object actual, @Nullable Object expected) {}

  private final ValueEquivalence equivalence;
  private final ValueFormatter valueFormatter;
  private final List<CellDiff> diffs = new ArrayList<>();

  private CellDiffFinder(ValueEquivalence equivalence, ValueFormatter valueFormatter) {
    this.equivalence = equivalence;
    this.valueFormatter = valueFormatter;
  }

  static List<CellDiff> findDiffs(
      CompositeValue actual,
      CompositeValue expected,
      ValueEquivalence equivalence,
      ValueFormatter valueFormatter) {
    CellDiffFinder finder = new CellDiffFinder(equivalence, valueFormatter);
    finder.compareValues("", actual, expected);
    return finder.diffs;
  }

  private void compareValues(String path, @Nullable Object actual, @Nullable Object expected) {
    if (equivalence.areEqual(actual, expected)) {
      return;
    }
    int previousDiffCount = diffs.size();
    if (actual instanceof CompositeValue a
        && expected instanceof CompositeValue e
        && a.type() == e.type()
        && Arrays.equals(a.fieldNames(), e.fieldNames())) {
      if (a.type() == CompositeType.STRUCT) {
        compareStructs(path, a, e);
      } else if (a.type() == CompositeType.LIST) {
        compareLists(path, a.items(), e.items());
      } else if (a.type() == CompositeType.MULTISET) {
        compareMultisets(path, a.items(), e.items());
      } else if (a.type() == CompositeType.MAP) {
        compareMaps(path, a.items(), e.items());
      }
    }
    if (diffs.size() == previousDiffCount) {
      diffs.add(new CellDiff(path, actual, expected));
    }
  }

  private void compareStructs(String path, CompositeValue actual, CompositeValue expected) {
    for (int i = 0; i < actual.items().length; i++) {
      String name = ValueFormatter.formatColumnName(actual.fieldNames()[i]);
      compareValues(
          path.isEmpty() ? name : path + "." + name, actual.items()[i], expected.items()[i]);
    }
  }

  /** Skips the common suffix, so that one inserted element yields one diff. */
  private void compareLists(String path, @Nullable Object[] actual, @Nullable Object[] expected) {
    int actualEnd = actual.length;
    int expectedEnd = expected.length;
    while (actualEnd > 0
        && expectedEnd > 0
        && equivalence.areEqual(actual[actualEnd - 1], expected[expectedEnd - 1])) {
      actualEnd--;
      expectedEnd--;
    }
    for (int i = 0; i < Math.max(actualEnd, expectedEnd); i++) {
      compareValues(
          path + "[" + i + "]",
          i < actualEnd ? actual[i] : ABSENT,
          i < expectedEnd ? expected[i] : ABSENT);
    }
  }

  private void compareMultisets(
      String path, @Nullable Object[] actual, @Nullable Object[] expected) {
    List<@Nullable Object> unexpected = new ArrayList<>();
    List<@Nullable Object> missing = new ArrayList<>();
    for (ValueCount count : MultisetMatcher.findUnmatched(actual, expected, equivalence)) {
      for (long i = 0; i < count.getUnmatchedCount(); i++) {
        (count.isActual() ? unexpected : missing).add(count.getValue());
      }
    }
    if (unexpected.size() == 1 && missing.size() == 1) {
      compareValues(path + "[]", unexpected.get(0), missing.get(0));
    } else {
      missing.forEach(value -> diffs.add(new CellDiff(path + "[]", ABSENT, value)));
      unexpected.forEach(value -> diffs.add(new CellDiff(path + "[]", value, ABSENT)));
    }
  }

  private void compareMaps(String path, @Nullable Object[] actual, @Nullable Object[] expected) {
    // Each pair is the actual value followed by the expected value.
    Map<@Nullable Object, @Nullable Object[]> pairsByKey =
        new TreeMap<>(ValueOrdering::compareValues);
    for (int i = 0; i < actual.length; i += 2) {
      pairsByKey.put(actual[i], new Object[] {actual[i + 1], ABSENT});
    }
    for (int i = 0; i < expected.length; i += 2) {
      pairsByKey.computeIfAbsent(expected[i], key -> new Object[] {ABSENT, ABSENT})[1] =
          expected[i + 1];
    }
    pairsByKey.forEach(
        (key, pair) ->
            compareValues(path + "[" + valueFormatter.formatValue(key) + "]", pair[0], pair[1]));
  }
}
