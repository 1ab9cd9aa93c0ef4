package dev.stoker.compare.options;

import dev.stoker.compare.value.ValueEquivalence;

/**
 * The settings of one comparison. Their defaults and range checks are in {@code CompareOptions}.
 *
 * @param maxRows the maximum number of differences that a message lists
 * @param maxDriverBytes the maximum size of one side that is compared on the driver
 * @param addJarInLocalMode whether local tasks, too, need this module's jar added to the context
 */
public record ComparisonSettings(
    boolean checkRowOrder,
    boolean checkColumnOrder,
    boolean checkNullability,
    boolean checkMetadata,
    ColumnOptions columnOptions,
    ValueEquivalence equivalence,
    int maxRows,
    TerminalFormatter terminal,
    long maxDriverBytes,
    boolean addJarInLocalMode) {}
