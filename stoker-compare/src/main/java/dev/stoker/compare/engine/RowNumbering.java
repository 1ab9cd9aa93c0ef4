package dev.stoker.compare.engine;

import dev.stoker.compare.value.CompositeValue;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers rows across partitions. Row order is compared by adding the number to each row as a key.
 *
 * @param firstRowNumbers the number of each partition's first row; empty if order is ignored
 */
record RowNumbering(List<Long> firstRowNumbers) implements Serializable {
  static final RowNumbering NONE = new RowNumbering(List.of());

  private static final long UNNUMBERED = 0;

  static RowNumbering fromPartitionSizes(List<Long> partitionSizes) {
    List<Long> numbers = new ArrayList<>(List.of(1L));
    partitionSizes.forEach(size -> numbers.add(numbers.get(numbers.size() - 1) + size));
    return new RowNumbering(numbers);
  }

  /** Returns the 1-based row number, or {@link #UNNUMBERED} if order is ignored. */
  long getRowNumber(int partitionIndex, long indexInPartition) {
    return firstRowNumbers.isEmpty()
        ? UNNUMBERED
        : firstRowNumbers.get(partitionIndex) + indexInPartition;
  }

  static CompositeValue addRowNumber(CompositeValue row, long rowNumber) {
    return rowNumber == UNNUMBERED ? row : row.withRowNumber(rowNumber);
  }
}
