package dev.stoker.compare.engine;

import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.diff.Difference;
import dev.stoker.compare.diff.RowDiffFormatter;
import dev.stoker.compare.diff.RowDiffFormatter.RowMismatch;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.MultisetMatcher;
import dev.stoker.compare.value.UnmatchedRows;
import dev.stoker.compare.value.ValueEquivalence;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the rows of two inputs: on the driver if both are small, and in tasks otherwise. */
public final class RowSetComparator {
  /** An input whose checksums are computed on first use, so that it is not evaluated twice. */
  private final class Side {
    final ComparisonInput input;
    final RowNumbering numbering;
    private final long maxCollectedBytes;
    private @Nullable BucketChecksums checksums;

    Side(ComparisonInput input, RowNumbering numbering, long maxCollectedBytes) {
      this.input = input;
      this.numbering = numbering;
      this.maxCollectedBytes = maxCollectedBytes;
    }

    Optional<List<CompositeValue>> collectRowsIfSmall() {
      return input.readLocalRows().or(() -> getChecksums().getCollectedRows());
    }

    BucketChecksums getChecksums() {
      if (checksums == null) {
        checksums = BucketChecksums.computeChecksums(input, numbering, settings, maxCollectedBytes);
      }
      return checksums;
    }

    Side withRowNumbers() {
      return new Side(input, getChecksums().createRowNumbering(), 0);
    }
  }

  private final Side actual;
  private final Side expected;
  private final ComparisonSettings settings;
  private final ValueEquivalence equivalence;
  private final RowDiffFormatter formatter;

  private RowSetComparator(
      ComparisonInput actual,
      ComparisonInput expected,
      ComparisonSettings settings,
      RowDiffFormatter formatter) {
    this.actual = new Side(actual, RowNumbering.NONE, settings.maxDriverBytes());
    this.expected = new Side(expected, RowNumbering.NONE, settings.maxDriverBytes());
    this.settings = settings;
    this.equivalence = settings.equivalence();
    this.formatter = formatter;
  }

  public static Optional<Difference> findDifference(
      ComparisonInput actual,
      ComparisonInput expected,
      ComparisonSettings settings,
      RowDiffFormatter formatter) {
    return new RowSetComparator(actual, expected, settings, formatter).compareRows();
  }

  private Optional<Difference> compareRows() {
    Optional<List<CompositeValue>> actualRows =
        settings.maxDriverBytes() > 0 ? actual.collectRowsIfSmall() : Optional.empty();
    Optional<List<CompositeValue>> expectedRows =
        actualRows.flatMap(rows -> expected.collectRowsIfSmall());
    return actualRows.isPresent() && expectedRows.isPresent()
        ? compareOnDriver(actualRows.get(), expectedRows.get())
        : compareInTasks();
  }

  private Optional<Difference> compareOnDriver(
      List<CompositeValue> actualRows, List<CompositeValue> expectedRows) {
    if (actualRows.size() == expectedRows.size()
        && IntStream.range(0, actualRows.size())
            .allMatch(i -> equivalence.areEqual(actualRows.get(i), expectedRows.get(i)))) {
      return Optional.empty();
    }
    return findMismatch(
            () -> findUnmatchedRowsOnDriver(actualRows, expectedRows),
            () -> findUnmatchedRowsOnDriver(addRowNumbers(actualRows), addRowNumbers(expectedRows)))
        .map(mismatch -> formatter.formatMismatch(mismatch, actualRows.size(), expectedRows.size()))
        .map(
            difference ->
                formatter.attachAllRowsForIdeComparison(difference, actualRows, expectedRows));
  }

  private Optional<Difference> compareInTasks() {
    long actualRowCount = actual.getChecksums().getRowCount();
    long expectedRowCount = expected.getChecksums().getRowCount();
    return findMismatch(
            () -> findUnmatchedRowsInTasks(actual, expected),
            () -> findUnmatchedRowsInTasks(actual.withRowNumbers(), expected.withRowNumbers()))
        .map(mismatch -> formatter.formatMismatch(mismatch, actualRowCount, expectedRowCount));
  }

  /** Checks order only if the contents match, because one missing row shifts every later row. */
  private Optional<RowMismatch> findMismatch(
      Supplier<Optional<UnmatchedRows>> unorderedMatch,
      Supplier<Optional<UnmatchedRows>> orderedMatch) {
    Optional<RowMismatch> contentMismatch =
        unorderedMatch.get().map(unmatched -> new RowMismatch(unmatched, false));
    return contentMismatch.isPresent() || !settings.checkRowOrder()
        ? contentMismatch
        : orderedMatch.get().map(unmatched -> new RowMismatch(unmatched, true));
  }

  private Optional<UnmatchedRows> findUnmatchedRowsOnDriver(
      List<CompositeValue> actualRows, List<CompositeValue> expectedRows) {
    UnmatchedRows unmatched = new UnmatchedRows();
    unmatched.addRows(
        MultisetMatcher.findUnmatched(actualRows.toArray(), expectedRows.toArray(), equivalence));
    return unmatched.isEmpty() ? Optional.empty() : Optional.of(unmatched);
  }

  private static List<CompositeValue> addRowNumbers(List<CompositeValue> rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> rows.get(i).withRowNumber(i + 1L))
        .toList();
  }

  private Optional<UnmatchedRows> findUnmatchedRowsInTasks(Side actualSide, Side expectedSide) {
    BucketChecksums actualChecksums = actualSide.getChecksums();
    BucketChecksums expectedChecksums = expectedSide.getChecksums();
    BitSet buckets = actualChecksums.findPossiblyDifferingBuckets(expectedChecksums);
    boolean sameRowCount = actualChecksums.getRowCount() == expectedChecksums.getRowCount();
    if (buckets.isEmpty() && sameRowCount) {
      return Optional.empty();
    }
    RecordCodec actualCodec = actualSide.input.codec();
    DistributedRowMatcher matcher =
        new DistributedRowMatcher(actualCodec, expectedSide.input.codec(), equivalence, buckets);
    Supplier<UnmatchedRows> matchJob =
        () ->
            matcher.findUnmatchedRows(
                matcher
                    .keyBucketRecordsForShuffle(actualSide.input, true, actualSide.numbering)
                    .union(
                        matcher.keyBucketRecordsForShuffle(
                            expectedSide.input, false, expectedSide.numbering)),
                actualChecksums.getRowCount() + expectedChecksums.getRowCount(),
                settings);
    UnmatchedRows unmatched =
        expectedSide.input.runInActionExecutionContext(
            () -> actualSide.input.runInActionExecutionContext(matchJob));
    // A checksum mismatch is a failure even if a nondeterministic input matches on the second pass.
    boolean checksumsProveMismatch =
        !sameRowCount || (equivalence.isExact() && actualCodec.isHashReliable());
    return unmatched.isEmpty() && !checksumsProveMismatch
        ? Optional.empty()
        : Optional.of(unmatched);
  }
}
