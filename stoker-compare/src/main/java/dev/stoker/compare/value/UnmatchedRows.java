package dev.stoker.compare.value;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the unexpected and the missing rows, and retains a sample of each. The sample is the first
 * rows in sort order, which makes it likely to contain both versions of a changed row.
 */
public final class UnmatchedRows implements Serializable {
  private static final long serialVersionUID = 1;

  /** The maximum number of distinct rows in each sample. */
  public static final int MAX_SAMPLE_SIZE = 200;

  private final Side unexpected = new Side();
  private final Side missing = new Side();

  /** The unmatched rows of either the actual or the expected side. */
  public static final class Side implements Serializable {
    private static final long serialVersionUID = 1;

    private final List<ValueCount> sample = new ArrayList<>();
    private long rowCount;

    public long getRowCount() {
      return rowCount;
    }

    public List<ValueCount> getSample() {
      return sample;
    }

    private boolean isSampleComplete() {
      return rowCount == sample.stream().mapToLong(ValueCount::getUnmatchedCount).sum();
    }

    private void addToSample(ValueCount row) {
      int index = sample.size();
      while (index > 0
          && ValueOrdering.compareRows(row.getValue(), sample.get(index - 1).getValue()) < 0) {
        index--;
      }
      sample.add(index, row);
      if (sample.size() > MAX_SAMPLE_SIZE) {
        sample.remove(MAX_SAMPLE_SIZE);
      }
    }
  }

  public Side getUnexpected() {
    return unexpected;
  }

  public Side getMissing() {
    return missing;
  }

  public boolean isEmpty() {
    return unexpected.rowCount == 0 && missing.rowCount == 0;
  }

  /** Returns whether the samples contain every unmatched row. */
  public boolean areSamplesComplete() {
    return missing.isSampleComplete() && unexpected.isSampleComplete();
  }

  public void addRows(List<ValueCount> rows) {
    for (ValueCount row : rows) {
      Side side = row.isActual() ? unexpected : missing;
      side.rowCount += row.getUnmatchedCount();
      side.addToSample(row);
    }
  }

  public void mergeFrom(UnmatchedRows other) {
    unexpected.rowCount += other.unexpected.rowCount;
    missing.rowCount += other.missing.rowCount;
    other.unexpected.sample.forEach(unexpected::addToSample);
    other.missing.sample.forEach(missing::addToSample);
  }
}
