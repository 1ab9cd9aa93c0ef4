package dev.stoker.compare;

import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.value.UnmatchedRows;
import dev.stoker.compare.value.ValueEquivalence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A builder for the options of a comparison. By default row order, nullability and metadata are
 * ignored, and values must be exactly equal. Each option applies at any depth of nesting.
 */
public final class CompareOptions {
  // PythonAssertionBridge sets these fields directly.
  boolean checkRowOrder;
  boolean checkNullability;
  boolean checkMetadata;
  boolean checkColumnOrder = true;
  boolean checkArrayOrder = true;
  boolean addJarInLocalMode;
  TerminalFormatter terminal = TerminalFormatter.forCurrentProcess();

  /** The maximum size of one side that is compared on the driver; 0 always compares in tasks. */
  long maxDriverBytes = 4 << 20;

  private final List<String> ignoredColumns = new ArrayList<>();
  private final List<String> keyColumns = new ArrayList<>();
  private double absoluteTolerance;
  private double relativeTolerance;
  private Duration timeTolerance = Duration.ZERO;
  private int maxRows = 20;

  public CompareOptions checkRowOrder() {
    checkRowOrder = true;
    return this;
  }

  public CompareOptions checkNullability() {
    checkNullability = true;
    return this;
  }

  public CompareOptions checkMetadata() {
    checkMetadata = true;
    return this;
  }

  public CompareOptions ignoreColumnOrder() {
    checkColumnOrder = false;
    return this;
  }

  public CompareOptions ignoreArrayOrder() {
    checkArrayOrder = false;
    return this;
  }

  /**
   * Excludes columns from both sides. A path such as {@code items.price} enters arrays and maps.
   */
  public CompareOptions ignoreColumns(String... paths) {
    ignoredColumns.addAll(List.of(paths));
    return this;
  }

  /** Adds columns that identify a row. The diff pairs rows by them, and no tolerance applies. */
  public CompareOptions addKeyColumns(String... paths) {
    keyColumns.addAll(List.of(paths));
    return this;
  }

  public CompareOptions setAbsoluteTolerance(double tolerance) {
    checkArgument(
        tolerance >= 0 && Double.isFinite(tolerance),
        "The absolute tolerance must be finite and at least 0, got " + tolerance + ".");
    absoluteTolerance = tolerance;
    return this;
  }

  /** Sets the tolerance as a fraction of the expected value, for floats, doubles and decimals. */
  public CompareOptions setRelativeTolerance(double tolerance) {
    checkArgument(
        tolerance >= 0 && tolerance < 1,
        "The relative tolerance must be at least 0 and less than 1, got " + tolerance + ".");
    relativeTolerance = tolerance;
    return this;
  }

  public CompareOptions setTimeTolerance(Duration tolerance) {
    checkArgument(
        !tolerance.isNegative(), "The time tolerance must not be negative, got " + tolerance + ".");
    timeTolerance = tolerance;
    return this;
  }

  /** Sets the maximum number of differing rows that a message lists. */
  public CompareOptions setMaxRows(int maxRows) {
    checkArgument(
        maxRows >= 1 && maxRows <= UnmatchedRows.MAX_SAMPLE_SIZE,
        "Max rows must be between 1 and "
            + UnmatchedRows.MAX_SAMPLE_SIZE
            + ", got "
            + maxRows
            + ".");
    this.maxRows = maxRows;
    return this;
  }

  ComparisonSettings toSettings() {
    return new ComparisonSettings(
        checkRowOrder,
        checkColumnOrder,
        checkNullability,
        checkMetadata,
        new ColumnOptions(List.copyOf(ignoredColumns), List.copyOf(keyColumns), checkArrayOrder),
        new ValueEquivalence(absoluteTolerance, relativeTolerance, timeTolerance),
        maxRows,
        terminal,
        maxDriverBytes,
        addJarInLocalMode);
  }

  private static void checkArgument(boolean isValid, String message) {
    if (!isValid) {
      throw new BadInputException(message);
    }
  }
}
