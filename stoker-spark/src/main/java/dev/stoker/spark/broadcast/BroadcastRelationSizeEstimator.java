package dev.stoker.spark.broadcast;

import dev.stoker.core.Bytes;
import dev.stoker.spark.compat.BroadcastJoinAccessor;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.types.DataTypes;

/**
 * Estimates the heap that each type of broadcast relation needs. The number and length of distinct
 * keys are unknown, so the estimates are lower bounds: no broadcast that Spark could build is
 * rejected.
 */
enum BroadcastRelationSizeEstimator {
  /** One integral key: an index, and a single page that is copied each time it doubles. */
  LONG_MAP {
    @Override
    long estimateFinalBytes(long rowCount, long rowBytes) {
      return estimateIndexBytes(rowCount) + estimatePageBytes(rowCount, rowBytes);
    }

    @Override
    long estimateBuildPeakBytes(long rowCount, long rowBytes) {
      return estimateFinalBytes(rowCount, rowBytes) + estimatePageBytes(rowCount, rowBytes) / 2;
    }

    private long estimatePageBytes(long rowCount, long rowBytes) {
      return Math.max(Bytes.MB, roundUpToPowerOfTwo(rowBytes + 8 * rowCount));
    }
  },

  /**
   * Other keys: an index, and pages that store each row with its key, two lengths and a pointer.
   */
  BYTES_MAP {
    @Override
    long estimateFinalBytes(long rowCount, long rowBytes) {
      return estimateIndexBytes(rowCount * 3 / 2 + 1) + rowBytes + 32 * rowCount;
    }
  },

  /** A nested-loop join: an object and a byte array for each row. */
  ROW_ARRAY {
    @Override
    long estimateFinalBytes(long rowCount, long rowBytes) {
      return rowBytes + 60 * rowCount;
    }
  };

  static BroadcastRelationSizeEstimator forMode(BroadcastMode mode) {
    if (!(mode instanceof HashedRelationBroadcastMode hashedMode)) {
      return ROW_ARRAY;
    }
    List<Expression> keys = BroadcastJoinAccessor.getKeys(hashedMode);
    boolean isSingleLongKey = keys.size() == 1 && keys.get(0).dataType().equals(DataTypes.LongType);
    return isSingleLongKey ? LONG_MAP : BYTES_MAP;
  }

  abstract long estimateFinalBytes(long rowCount, long rowBytes);

  long estimateBuildPeakBytes(long rowCount, long rowBytes) {
    return estimateFinalBytes(rowCount, rowBytes);
  }

  private static long estimateIndexBytes(long slotCount) {
    return 16 * roundUpToPowerOfTwo(slotCount);
  }

  private static long roundUpToPowerOfTwo(long value) {
    return value <= 1 ? 1 : Long.highestOneBit(value - 1) << 1;
  }
}
