package dev.stoker.compare.diff;

import static dev.stoker.compare.value.ValueFormatter.formatCount;
import static dev.stoker.compare.value.ValueFormatter.formatRowCount;

import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.UnmatchedRows;
import dev.stoker.compare.value.ValueFormatter;
import dev.stoker.compare.value.ValueOrdering;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Formats the result of a row comparison as a {@link Difference}.
 *
 * @param subject the plural name of what was compared, such as "DataFrames"
 */
public record RowDiffFormatter(
    String subject, ComparisonSettings settings, ValueFormatter valueFormatter) {
  private static final int MAX_ROWS_FOR_IDE = 1000;

  /**
   * The evidence that two sides differ.
   *
   * @param unmatched empty if the checksums differed but a second pass matched every row
   * @param isOrderOnly whether both sides have the same rows, in a different order
   */
  public record RowMismatch(UnmatchedRows unmatched, boolean isOrderOnly) {}

  public Difference formatMismatch(
      RowMismatch mismatch, long actualRowCount, long expectedRowCount) {
    UnmatchedRows unmatched = mismatch.unmatched;
    List<RowDiffEntry> changes =
        ChangedRowPairer.pairRowsIntoDiffEntries(unmatched, settings.equivalence());
    boolean isComplete = unmatched.areSamplesComplete();
    String rowCounts =
        " (actual has %s, expected %s)."
            .formatted(formatRowCount(actualRowCount), formatCount(expectedRowCount));
    String summary;
    if (unmatched.isEmpty()) {
      summary =
          " differ, but a second evaluation returned different rows; cache nondeterministic inputs"
              + rowCounts;
    } else if (mismatch.isOrderOnly) {
      summary =
          " have the same rows in a different order: %s of %s are at the wrong index."
              .formatted(
                  formatCount(unmatched.getMissing().getRowCount()),
                  formatRowCount(expectedRowCount));
    } else if (isComplete) {
      summary = " differ: " + formatChangeCounts(changes) + rowCounts;
    } else {
      summary =
          " differ: %s unmatched in expected, %s in actual%s"
              .formatted(
                  formatRowCount(unmatched.getMissing().getRowCount()),
                  formatCount(unmatched.getUnexpected().getRowCount()),
                  rowCounts);
    }
    return formatSummaryAndChangeTable(subject + summary, changes, !isComplete);
  }

  private static String formatChangeCounts(List<RowDiffEntry> changes) {
    List<String> phrases = new ArrayList<>();
    for (ChangeType type : ChangeType.values()) {
      long rowCount =
          changes.stream()
              .filter(change -> change.getType() == type)
              .mapToLong(RowDiffEntry::count)
              .sum();
      if (rowCount > 0) {
        String count = phrases.isEmpty() ? formatRowCount(rowCount) : formatCount(rowCount);
        phrases.add(count + " " + type.name().toLowerCase(Locale.ROOT));
      }
    }
    return String.join(", ", phrases);
  }

  /**
   * Formats {@code summary} and a table of the first {@code maxRows} changes.
   *
   * @param isTruncated whether there are more differences than {@code changes} contains
   */
  public Difference formatSummaryAndChangeTable(
      String summary, List<RowDiffEntry> changes, boolean isTruncated) {
    List<String> lines = new ArrayList<>();
    lines.add(settings.terminal().wrapText(ValueFormatter.escapeInvisible(summary)));
    int listedCount = Math.min(changes.size(), settings.maxRows());
    if (listedCount > 0) {
      List<RowDiffEntry> listed = changes.subList(0, listedCount);
      lines.addAll(new DiffTableFormatter(listed, settings, valueFormatter).formatLines());
    }
    if (isTruncated) {
      lines.add("... and more.");
    } else if (listedCount < changes.size()) {
      long omittedCount = changes.stream().skip(listedCount).mapToLong(RowDiffEntry::count).sum();
      lines.add("... and " + formatCount(omittedCount) + " more.");
    }
    return new Difference(
        String.join("\n", lines),
        formatActualOrExpectedRows(changes, RowDiffEntry::actual),
        formatActualOrExpectedRows(changes, RowDiffEntry::expected));
  }

  /** Replaces the differing rows with all rows in the IDE's text, unless there are too many. */
  public Difference attachAllRowsForIdeComparison(
      Difference difference, List<CompositeValue> actual, List<CompositeValue> expected) {
    return Math.max(actual.size(), expected.size()) > MAX_ROWS_FOR_IDE
        ? difference
        : new Difference(difference.message(), formatAllRows(actual), formatAllRows(expected));
  }

  private String formatAllRows(List<CompositeValue> rows) {
    return formatRows(
        settings.checkRowOrder()
            ? rows.stream()
            : rows.stream().sorted(ValueOrdering::compareRows));
  }

  private String formatActualOrExpectedRows(
      List<RowDiffEntry> changes, Function<RowDiffEntry, @Nullable CompositeValue> sideSelector) {
    return formatRows(changes.stream().map(sideSelector).filter(Objects::nonNull));
  }

  private String formatRows(Stream<CompositeValue> rows) {
    return rows.map(valueFormatter::formatValue).collect(Collectors.joining("\n"));
  }
}
