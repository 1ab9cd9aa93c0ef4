package dev.stoker.compare.options;

import dev.stoker.compare.support.InputValidationException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/**
 * The options that determine which columns are read, and how they are normalized.
 *
 * @param ignoredColumns paths as the user wrote them; see {@link ColumnPath}
 * @param keyColumns paths of the columns that identify a row
 */
public record ColumnOptions(
    List<String> ignoredColumns, List<String> keyColumns, boolean checkArrayOrder) {
  public static final ColumnOptions DEFAULT = new ColumnOptions(List.of(), List.of(), true);

  public boolean isIgnored(ColumnPath path) {
    return path.matchesAny(ignoredColumns);
  }

  public boolean isKey(ColumnPath path) {
    return path.matchesAny(keyColumns);
  }

  /** Returns a mutable list of the ordinals in {@code struct} whose fields are not ignored. */
  public List<Integer> getNonIgnoredFieldOrdinals(StructType struct, ColumnPath structPath) {
    List<Integer> ordinals = new ArrayList<>();
    for (int i = 0; i < struct.fields().length; i++) {
      if (ignoredColumns.isEmpty()
          || !isIgnored(structPath.appendField(struct.fields()[i].name()))) {
        ordinals.add(i);
      }
    }
    return ordinals;
  }

  /** Rejects paths that exist in neither schema, and key columns that cannot identify a row. */
  public void validatePaths(StructType actual, StructType expected) {
    if (ignoredColumns.isEmpty() && keyColumns.isEmpty()) {
      return;
    }
    List<ColumnPath> schemaPaths = new ArrayList<>();
    ColumnPath.ROOT.collectDescendants(actual, schemaPaths);
    ColumnPath.ROOT.collectDescendants(expected, schemaPaths);
    ignoredColumns.forEach(path -> resolvePath(path, schemaPaths, "in the ignored columns"));
    for (String keyColumn : keyColumns) {
      ColumnPath keyPath = resolvePath(keyColumn, schemaPaths, "in the key columns");
      if (keyPath.isInsideCollection()) {
        throw new InputValidationException(
            "Key column '%s' is inside an array or a map, so it cannot identify a row."
                .formatted(keyColumn));
      }
      if (ignoredColumns.stream().anyMatch(keyPath::startsWith)) {
        throw new InputValidationException(
            "Key column '%s' is excluded by the ignored columns %s."
                .formatted(keyColumn, ignoredColumns));
      }
    }
  }

  private static ColumnPath resolvePath(String path, List<ColumnPath> schemaPaths, String usage) {
    return schemaPaths.stream()
        .filter(candidate -> candidate.matchesAny(List.of(path)))
        .findFirst()
        .orElseThrow(
            () ->
                ColumnPath.createUnknownColumnError(
                    path, schemaPaths.stream().map(ColumnPath::text).toList(), usage));
  }
}
