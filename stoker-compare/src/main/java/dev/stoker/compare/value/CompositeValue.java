package dev.stoker.compare.value;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row, struct, list or map of normalized values.
 *
 * @param fieldNames the names of a struct's items; empty for every other type
 */
@SuppressWarnings("ArrayRecordComponent")
public record CompositeValue(CompositeType type, String[] fieldNames, @Nullable Object[] items)
    implements Serializable {
  private static final String[] NO_FIELD_NAMES = {};

  /** Determines how the items are compared. */
  public enum CompositeType {
    STRUCT,
    LIST,
    /** A list whose order is ignored. */
    MULTISET,
    /** Alternating keys and values, sorted by key. */
    MAP,
    /** Wraps the value of a key column or a map key, to which no tolerance applies. */
    KEY
  }

  public static CompositeValue ofStruct(String[] fieldNames, @Nullable Object[] items) {
    return new CompositeValue(CompositeType.STRUCT, fieldNames, items);
  }

  /** Creates a list if {@code ordered}; otherwise sorts {@code items} and creates a multiset. */
  public static CompositeValue ofList(@Nullable Object[] items, boolean ordered) {
    if (!ordered) {
      // Equal multisets must sort and print identically, whatever their original order.
      Arrays.sort(items, ValueOrdering::compareValues);
    }
    return new CompositeValue(
        ordered ? CompositeType.LIST : CompositeType.MULTISET, NO_FIELD_NAMES, items);
  }

  public static CompositeValue ofKey(@Nullable Object value) {
    return new CompositeValue(CompositeType.KEY, NO_FIELD_NAMES, new Object[] {value});
  }

  public static CompositeValue ofMap(@Nullable Object[] keys, @Nullable Object[] values) {
    Object[][] entries = new Object[keys.length][];
    Arrays.setAll(entries, i -> new Object[] {ofKey(keys[i]), values[i]});
    Arrays.sort(entries, ValueOrdering::compareArrays);
    Object[] items = new Object[keys.length * 2];
    Arrays.setAll(items, i -> entries[i / 2][i % 2]);
    return new CompositeValue(CompositeType.MAP, NO_FIELD_NAMES, items);
  }

  /** Returns this row with {@code rowNumber} prepended as a key column named {@code row}. */
  public CompositeValue withRowNumber(long rowNumber) {
    String[] newNames = new String[fieldNames.length + 1];
    Object[] newItems = new Object[newNames.length];
    newNames[0] = "row";
    newItems[0] = ofKey(rowNumber);
    System.arraycopy(fieldNames, 0, newNames, 1, fieldNames.length);
    System.arraycopy(items, 0, newItems, 1, items.length);
    return ofStruct(newNames, newItems);
  }

  /** Returns the values of the key columns in {@code rowOrCell}, including nested structs. */
  public static List<Object> collectKeyColumnValues(@Nullable Object rowOrCell) {
    List<Object> keys = new ArrayList<>();
    if (rowOrCell instanceof CompositeValue composite && composite.type == CompositeType.KEY) {
      keys.add(composite);
    } else if (rowOrCell instanceof CompositeValue composite
        && composite.type == CompositeType.STRUCT) {
      for (Object item : composite.items) {
        if (item instanceof CompositeValue) {
          keys.addAll(collectKeyColumnValues(item));
        }
      }
    }
    return keys;
  }
}
