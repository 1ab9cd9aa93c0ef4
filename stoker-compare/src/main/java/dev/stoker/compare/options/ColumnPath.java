package dev.stoker.compare.options;

import dev.stoker.compare.support.InputValidationException;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The path by which an option refers to a field: the names of its ancestors and its own, joined by
 * dots. Arrays and maps add no segment. A name that contains a dot is in backticks, as in Spark.
 *
 * @param isInsideCollection whether the path passes through an array or a map
 */
public record ColumnPath(String text, boolean isInsideCollection) {
  public static final ColumnPath ROOT = new ColumnPath("", false);

  public ColumnPath appendField(String name) {
    String segment = name.contains(".") ? "`" + name + "`" : name;
    return new ColumnPath(text.isEmpty() ? segment : text + "." + segment, isInsideCollection);
  }

  /** Returns the path of the elements, keys or values of the array or map at this path. */
  public ColumnPath toElementPath() {
    return new ColumnPath(text, true);
  }

  boolean matchesAny(List<String> paths) {
    return paths.stream().anyMatch(path -> stripRedundantBackticks(path).equals(text));
  }

  /** Returns whether {@code path} is this path or one of its ancestors. */
  boolean startsWith(String path) {
    return (text + ".").startsWith(stripRedundantBackticks(path) + ".");
  }

  /** Adds to {@code paths} the path of every field nested in {@code type}. */
  void collectDescendants(DataType type, List<ColumnPath> paths) {
    if (type instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        ColumnPath fieldPath = appendField(field.name());
        paths.add(fieldPath);
        fieldPath.collectDescendants(field.dataType(), paths);
      }
    } else if (type instanceof ArrayType array) {
      toElementPath().collectDescendants(array.elementType(), paths);
    } else if (type instanceof MapType map) {
      toElementPath().collectDescendants(map.keyType(), paths);
      toElementPath().collectDescendants(map.valueType(), paths);
    }
  }

  /**
   * Removes from {@code ordinals} the first one whose field in {@code struct} is called {@code
   * name}, so that fields with duplicate names are paired in order.
   *
   * @return the removed ordinal, or -1 if there is none
   */
  public static int popFirstOrdinalWithFieldName(
      List<Integer> ordinals, StructType struct, String name) {
    for (int i = 0; i < ordinals.size(); i++) {
      if (struct.fields()[ordinals.get(i)].name().equals(name)) {
        return ordinals.remove(i);
      }
    }
    return -1;
  }

  /**
   * Creates an error that suggests the closest of {@code validNames}.
   *
   * @param usage where the user wrote {@code name}, such as "in the key columns"
   */
  public static InputValidationException createUnknownColumnError(
      String name, List<String> validNames, String usage) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    String suggestion =
        validNames.stream()
            .min(Comparator.comparing(candidate -> distance.apply(candidate, name)))
            .map(closest -> "; the closest match is '" + closest + "'.")
            .orElse(".");
    return new InputValidationException("Unknown column '" + name + "' " + usage + suggestion);
  }

  private static String stripRedundantBackticks(String path) {
    return path.indexOf('`') < 0 ? path : path.replaceAll("(?<![^.])`([^`.]+)`(?![^.])", "$1");
  }
}
