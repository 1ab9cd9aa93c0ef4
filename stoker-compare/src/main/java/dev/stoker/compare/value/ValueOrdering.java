package dev.stoker.compare.value;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A total order of normalized values, for display. Values that tie are not necessarily equal. */
public final class ValueOrdering {
  private ValueOrdering() {}

  /** Orders rows by their key columns, and then by all columns. */
  public static int compareRows(@Nullable Object left, @Nullable Object right) {
    int keyOrder =
        compareArrays(
            CompositeValue.collectKeyColumnValues(left).toArray(),
            CompositeValue.collectKeyColumnValues(right).toArray());
    return keyOrder != 0 ? keyOrder : compareValues(left, right);
  }

  @SuppressWarnings("unchecked")
  public static int compareValues(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    } else if (left instanceof CompositeValue a && right instanceof CompositeValue b) {
      return compareArrays(a.items(), b.items());
    } else if (left instanceof StringOrBinaryValue a && right instanceof StringOrBinaryValue b) {
      int bytesOrder = Arrays.compareUnsigned(a.bytes(), b.bytes());
      return bytesOrder != 0 ? bytesOrder : Boolean.compare(a.isString(), b.isString());
    } else if (left instanceof TimeValue a && right instanceof TimeValue b) {
      int secondsOrder = Long.compare(a.seconds(), b.seconds());
      return secondsOrder != 0 ? secondsOrder : Integer.compare(a.nanos(), b.nanos());
    } else if (left instanceof UserObjectValue a && right instanceof UserObjectValue b) {
      return Integer.compare(a.object().hashCode(), b.object().hashCode());
    } else if (left instanceof TextRepresentedValue a && right instanceof TextRepresentedValue b) {
      return a.text().compareTo(b.text());
    } else if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return a.compareTo(b);
    } else if (left.getClass() != right.getClass()) {
      return left.getClass().getName().compareTo(right.getClass().getName());
    } else if (left instanceof Double || left instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  static int compareArrays(@Nullable Object[] left, @Nullable Object[] right) {
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      int itemOrder = compareValues(left[i], right[i]);
      if (itemOrder != 0) {
        return itemOrder;
      }
    }
    return Integer.compare(left.length, right.length);
  }
}
