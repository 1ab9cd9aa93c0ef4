package dev.stoker.compare.diff;

import static dev.stoker.compare.options.TerminalFormatter.getDisplayWidth;
import static dev.stoker.compare.options.TerminalFormatter.truncateText;

import dev.stoker.compare.diff.CellDiffFinder.CellDiff;
import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.value.TimeValue;
import dev.stoker.compare.value.UserObjectValue;
import dev.stoker.compare.value.ValueFormatter;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Formats the lines below a changed row: the path and both values of each difference. */
record CellDiffFormatter(TerminalFormatter terminal, ValueFormatter valueFormatter) {
  static final String INDENT = "    ";

  private static final int MAX_DIFFS_PER_ROW = 5;
  private static final int CONTEXT_LENGTH = 8;
  private static final String EXPECTED_PREFIX = INDENT + "  expected ";
  private static final String ACTUAL_PREFIX = INDENT + "  but was  ";

  List<String> formatLines(List<CellDiff> diffs) {
    List<String> lines = new ArrayList<>();
    diffs.stream().limit(MAX_DIFFS_PER_ROW).forEach(diff -> appendDiff(diff, lines));
    if (diffs.size() > MAX_DIFFS_PER_ROW) {
      String omittedCount = ValueFormatter.formatCount(diffs.size() - MAX_DIFFS_PER_ROW);
      lines.add(INDENT + "... and " + omittedCount + " more in this row");
    }
    return lines;
  }

  private void appendDiff(CellDiff diff, List<String> lines) {
    String actual = valueFormatter.formatValue(diff.actual());
    String expected = valueFormatter.formatValue(diff.expected());
    int mismatchIndex = Math.max(0, StringUtils.indexOfDifference(actual, expected));
    String hint = formatTypeOrCodePointHint(diff, actual, expected, mismatchIndex);
    String line = INDENT + diff.path() + ": expected " + expected + " but was " + actual + hint;
    if (getDisplayWidth(line) <= terminal.width()) {
      lines.add(line);
      return;
    }
    int availableWidth = terminal.width() - EXPECTED_PREFIX.length();
    boolean valuesFit =
        Math.max(getDisplayWidth(actual), getDisplayWidth(expected)) <= availableWidth;
    // A long value is printed from shortly before the first character that differs.
    int startIndex =
        valuesFit || mismatchIndex <= 2 * CONTEXT_LENGTH
            ? 0
            : actual.offsetByCodePoints(mismatchIndex, -CONTEXT_LENGTH);
    String ellipsis = startIndex == 0 ? "" : "...";
    lines.add(truncateText(INDENT + diff.path() + ":" + hint, terminal.width()));
    lines.add(
        EXPECTED_PREFIX + truncateText(ellipsis + expected.substring(startIndex), availableWidth));
    lines.add(
        ACTUAL_PREFIX + truncateText(ellipsis + actual.substring(startIndex), availableWidth));
  }

  /** Distinguishes values that look the same, by their types or by their non-ASCII code points. */
  private static String formatTypeOrCodePointHint(
      CellDiff diff, String actual, String expected, int mismatchIndex) {
    if (actual.equals(expected)) {
      String expectedType = getTypeName(diff.expected());
      String actualType = getTypeName(diff.actual());
      return expectedType.equals(actualType)
          ? " (equals() returned false)"
          : " (" + expectedType + ", " + actualType + ")";
    }
    boolean splitsSurrogatePair =
        mismatchIndex > 0 && Character.isHighSurrogate(actual.charAt(mismatchIndex - 1));
    int index = splitsSurrogatePair ? mismatchIndex - 1 : mismatchIndex;
    if (index >= actual.length() || index >= expected.length()) {
      return "";
    }
    int expectedCodePoint = expected.codePointAt(index);
    int actualCodePoint = actual.codePointAt(index);
    return Math.max(expectedCodePoint, actualCodePoint) < 0x80
        ? ""
        : " (U+%04X, U+%04X)".formatted(expectedCodePoint, actualCodePoint);
  }

  private static String getTypeName(@Nullable Object value) {
    if (value instanceof TimeValue time) {
      return time.type().name();
    }
    Object unwrapped = value instanceof UserObjectValue opaque ? opaque.object() : value;
    return unwrapped == null ? "null" : unwrapped.getClass().getSimpleName();
  }
}
