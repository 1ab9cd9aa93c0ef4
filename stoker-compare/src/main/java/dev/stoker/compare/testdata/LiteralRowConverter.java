package dev.stoker.compare.testdata;

import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.support.JacksonJson;
import dev.stoker.compare.support.ScalaCollections;
import dev.stoker.compare.value.ValueFormatter;
import java.lang.reflect.Array;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts a test's literal row to a {@code Row} of a schema. Errors name the row and the column.
 *
 * @param zone the time zone of timestamps that have no offset
 */
record LiteralRowConverter(ZoneId zone) {
  private static final int MAX_VALUE_WIDTH = 60;

  /** The text of a table cell, in which {@code null} and double quotes have a special meaning. */
  record TableCell(String text) {}

  private record CellLocation(int rowNumber, String path) {
    CellLocation appendField(String name) {
      return new CellLocation(rowNumber, path.isEmpty() ? name : path + "." + name);
    }

    CellLocation appendSubscript(Object indexOrKey) {
      return new CellLocation(rowNumber, path + "[" + indexOrKey + "]");
    }

    InputValidationException createError(String reason) {
      String column = path.isEmpty() ? "" : ", column " + path;
      return new InputValidationException("Row " + rowNumber + column + ": " + reason);
    }
  }

  Row convertRow(@Nullable Object row, StructType schema, int rowNumber) {
    return convertStruct(row, schema, new CellLocation(rowNumber, ""));
  }

  private @Nullable Object convertInputToSparkValue(
      @Nullable Object input, DataType type, boolean nullable, CellLocation location) {
    Object value = input instanceof TableCell cell ? unquoteCell(cell.text, type, location) : input;
    if (value == null) {
      if (!nullable) {
        throw location.createError("the value is null, but the type is not nullable.");
      }
      return null;
    }
    boolean isNested =
        type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
    try {
      if (!isNested) {
        return ScalarConverter.convertScalar(value, type, zone);
      }
      Object content = value instanceof String json ? JacksonJson.parseJson(json) : value;
      if (type instanceof StructType struct) {
        return convertStruct(content, struct, location);
      }
      return type instanceof MapType map
          ? convertMap(content, map, location)
          : convertArray(content, (ArrayType) type, location);
    } catch (InputValidationException e) {
      // An error from inside a nested value already has its location.
      throw isNested
          ? e
          : location.createError(formatValueForErrorMessage(value) + " " + e.getMessage());
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      String expectedForm = isNested && value instanceof String ? "JSON for " : "a value of type ";
      String suffix = "".equals(value) ? "; write null for a missing value." : ".";
      throw location.createError(
          formatValueForErrorMessage(value)
              + " is not "
              + expectedForm
              + type.catalogString()
              + suffix);
    }
  }

  private static @Nullable Object unquoteCell(String text, DataType type, CellLocation location) {
    if (text.equals("null") || text.equals("NULL")) {
      return null;
    } else if (!text.startsWith("\"") || type.typeName().equals("variant")) {
      return text;
    }
    try {
      return JacksonJson.parseJson(text);
    } catch (IllegalArgumentException e) {
      String suffix =
          type instanceof StringType ? "; quote the whole cell and use JSON escapes." : ".";
      throw location.createError(
          ValueFormatter.escapeInvisible(text) + " is not a single quoted string" + suffix);
    }
  }

  private Row convertStruct(@Nullable Object value, StructType type, CellLocation location) {
    StructField[] fields = type.fields();
    List<?> items;
    if (value instanceof Map<?, ?> valuesByName) {
      List<String> fieldNames = List.of(type.fieldNames());
      for (Object name : valuesByName.keySet()) {
        if (!fieldNames.contains(String.valueOf(name))) {
          throw location.createError(
              "unknown field '" + name + "'; the fields are " + fieldNames + ".");
        }
      }
      items = fieldNames.stream().map(valuesByName::get).toList();
    } else {
      items = toListOrNull(value);
    }
    if (items == null) {
      throw location.createError(
          formatValueForErrorMessage(value) + " is not a row; pass one value for each column.");
    } else if (items.size() != fields.length) {
      throw location.createError(
          "expected %d values for %s, got %d."
              .formatted(fields.length, Arrays.toString(type.fieldNames()), items.size()));
    }
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      StructField field = fields[i];
      CellLocation fieldLocation = location.appendField(field.name());
      values[i] =
          convertInputToSparkValue(items.get(i), field.dataType(), field.nullable(), fieldLocation);
    }
    return RowFactory.create(values);
  }

  private List<@Nullable Object> convertArray(
      @Nullable Object value, ArrayType type, CellLocation location) {
    List<?> items = toListOrNull(value);
    if (items == null) {
      // convertInputToSparkValue adds the message.
      throw new IllegalArgumentException();
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (Object item : items) {
      CellLocation elementLocation = location.appendSubscript(elements.size());
      elements.add(
          convertInputToSparkValue(item, type.elementType(), type.containsNull(), elementLocation));
    }
    return elements;
  }

  private Map<?, ?> convertMap(@Nullable Object value, MapType type, CellLocation location) {
    if (!(value instanceof Map<?, ?> entries)) {
      // convertInputToSparkValue adds the message.
      throw new IllegalArgumentException();
    }
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    entries.forEach(
        (inputKey, inputValue) -> {
          CellLocation entryLocation =
              location.appendSubscript(formatValueForErrorMessage(inputKey));
          Object key = convertInputToSparkValue(inputKey, type.keyType(), false, entryLocation);
          if (converted.containsKey(key)) {
            throw entryLocation.createError("duplicate map key.");
          }
          converted.put(
              key,
              convertInputToSparkValue(
                  inputValue, type.valueType(), type.valueContainsNull(), entryLocation));
        });
    return converted;
  }

  /** Returns the items of a row, a collection or an array; null for any other value. */
  private static @Nullable List<?> toListOrNull(@Nullable Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(row::get).toList();
    } else if (value instanceof Collection<?> items) {
      return new ArrayList<>(items);
    } else if (value instanceof scala.collection.Seq<?>) {
      return ScalaCollections.toJavaList(value);
    } else if (value != null && value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    return null;
  }

  private static String formatValueForErrorMessage(@Nullable Object value) {
    String text =
        value instanceof String string
            ? ValueFormatter.quoteString(string)
            : ValueFormatter.escapeInvisible(String.valueOf(value));
    return TerminalFormatter.truncateText(text, MAX_VALUE_WIDTH);
  }
}
