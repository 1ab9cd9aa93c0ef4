package dev.stoker.compare.diff;

import static dev.stoker.compare.options.TerminalFormatter.getDisplayWidth;
import static dev.stoker.compare.options.TerminalFormatter.truncateText;

import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.ValueEquivalence;
import dev.stoker.compare.value.ValueFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Formats row changes as a table that fits the terminal, with details below each changed row. */
final class DiffTableFormatter {
  private static final String COLUMN_SEPARATOR = "  ";

  /** The width that a column gets at most, until every column that fits has been selected. */
  private static final int MAX_INITIAL_WIDTH = 32;

  /** The number of equal columns that identify a row when there are no key columns. */
  private static final int IDENTIFYING_COLUMN_COUNT = 2;

  private final List<RowDiffEntry> changes;
  private final TerminalFormatter terminal;
  private final ValueEquivalence equivalence;
  private final ValueFormatter valueFormatter;
  private final String[] columnNames;
  private final int[] columnWidths;
  private final BitSet differingColumns = new BitSet();
  private final BitSet visibleColumns = new BitSet();

  DiffTableFormatter(
      List<RowDiffEntry> changes, ComparisonSettings settings, ValueFormatter valueFormatter) {
    this.changes = changes;
    this.terminal = settings.terminal();
    this.equivalence = settings.equivalence();
    this.valueFormatter = valueFormatter;
    columnNames = changes.get(0).getDisplayedRow().fieldNames();
    columnWidths = new int[columnNames.length];
    for (int column = 0; column < columnNames.length; column++) {
      columnWidths[column] = getDisplayWidth(formatHeading(column));
      for (RowDiffEntry change : changes) {
        columnWidths[column] =
            Math.max(columnWidths[column], getDisplayWidth(formatCell(change, column)));
        differingColumns.set(column, differingColumns.get(column) || isCellChanged(change, column));
      }
    }
    allocateColumnWidths();
  }

  /** Selects the columns that fit, and then gives the remaining width to truncated columns. */
  private void allocateColumnWidths() {
    int availableWidth = terminal.width();
    for (int column : listColumnsByPriority()) {
      int requiredWidth = getCappedColumnWidth(column) + COLUMN_SEPARATOR.length();
      if (!visibleColumns.get(column) && requiredWidth <= availableWidth) {
        visibleColumns.set(column);
        availableWidth -= requiredWidth;
      }
    }
    for (int column : visibleColumns.stream().toArray()) {
      int initialWidth = getCappedColumnWidth(column);
      int extraWidth = Math.min(availableWidth, columnWidths[column] - initialWidth);
      columnWidths[column] = initialWidth + extraWidth;
      availableWidth -= extraWidth;
    }
  }

  /**
   * Lists one identifying column, the differing columns, and the other identifying columns. All
   * columns follow if a row is missing or unexpected.
   */
  private List<Integer> listColumnsByPriority() {
    CompositeValue firstRow = changes.get(0).getDisplayedRow();
    List<Integer> columns = new ArrayList<>();
    streamColumnIndexes()
        .filter(
            column -> !CompositeValue.collectKeyColumnValues(firstRow.items()[column]).isEmpty())
        .forEach(columns::add);
    if (columns.isEmpty()) {
      streamColumnIndexes()
          .filter(column -> !differingColumns.get(column))
          .limit(IDENTIFYING_COLUMN_COUNT)
          .forEach(columns::add);
    }
    columns.addAll(Math.min(1, columns.size()), differingColumns.stream().boxed().toList());
    if (hasUnpairedRows()) {
      streamColumnIndexes().forEach(columns::add);
    }
    return columns;
  }

  private int getCappedColumnWidth(int column) {
    return Math.min(columnWidths[column], Math.min(MAX_INITIAL_WIDTH, terminal.width() / 3));
  }

  List<String> formatLines() {
    List<String> lines = new ArrayList<>(List.of(""));
    StringJoiner header = new StringJoiner(COLUMN_SEPARATOR, "  ", "");
    visibleColumns.stream()
        .forEach(column -> header.add(padToColumn(formatHeading(column), column)));
    lines.add(header.toString().stripTrailing());
    CellDiffFormatter cellDiffFormatter = new CellDiffFormatter(terminal, valueFormatter);
    for (RowDiffEntry change : changes) {
      appendRow(change, lines);
      if (change.actual() != null && change.expected() != null) {
        lines.addAll(
            cellDiffFormatter.formatLines(
                CellDiffFinder.findDiffs(
                    change.actual(), change.expected(), equivalence, valueFormatter)));
      }
    }
    appendHiddenColumnsNote(lines);
    return lines;
  }

  private void appendRow(RowDiffEntry change, List<String> lines) {
    StringJoiner cells = new StringJoiner(COLUMN_SEPARATOR, change.getType().marker + " ", "");
    for (int column : visibleColumns.stream().toArray()) {
      String cell = formatCell(change, column);
      if (isCellChanged(change, column) && getDisplayWidth(cell) > columnWidths[column]) {
        cell = truncateText(cell, columnWidths[column] - 1) + "<";
      }
      cells.add(padToColumn(cell, column));
    }
    String row = cells.toString().stripTrailing();
    String rowWithNote = row + COLUMN_SEPARATOR + change.note();
    boolean noteFits = getDisplayWidth(rowWithNote) <= terminal.width();
    String line = noteFits ? rowWithNote.stripTrailing() : row;
    lines.add(terminal.applyColor(change.getType().ansiColor, line));
    if (!noteFits && !change.note().isEmpty()) {
      lines.add(truncateText(CellDiffFormatter.INDENT + change.note(), terminal.width()));
    }
  }

  private void appendHiddenColumnsNote(List<String> lines) {
    List<Integer> hiddenColumns =
        streamColumnIndexes().filter(column -> !visibleColumns.get(column)).boxed().toList();
    if (hiddenColumns.isEmpty()) {
      return;
    }
    boolean allEqual =
        hiddenColumns.stream().noneMatch(differingColumns::get) && !hasUnpairedRows();
    String line =
        "%d %scolumn%s hidden: %s"
            .formatted(
                hiddenColumns.size(),
                allEqual ? "equal " : "",
                hiddenColumns.size() == 1 ? "" : "s",
                hiddenColumns.stream().map(this::formatHeading).collect(Collectors.joining(", ")));
    lines.add(truncateText(line, terminal.width()));
  }

  private boolean hasUnpairedRows() {
    return changes.stream().anyMatch(change -> change.getType() != ChangeType.CHANGED);
  }

  private String formatCell(RowDiffEntry change, int column) {
    String text = valueFormatter.formatValue(change.getDisplayedRow().items()[column]);
    return isCellChanged(change, column) ? ">" + text + "<" : text;
  }

  private boolean isCellChanged(RowDiffEntry change, int column) {
    return change.actual() != null
        && change.expected() != null
        && !equivalence.areEqual(
            change.actual().items()[column], change.expected().items()[column]);
  }

  private String formatHeading(int column) {
    return ValueFormatter.formatColumnName(columnNames[column]);
  }

  /** Truncates or pads {@code text} to the width of {@code column}. */
  private String padToColumn(String text, int column) {
    String truncated = truncateText(text, columnWidths[column]);
    return truncated + " ".repeat(Math.max(0, columnWidths[column] - getDisplayWidth(truncated)));
  }

  private IntStream streamColumnIndexes() {
    return IntStream.range(0, columnNames.length);
  }
}
