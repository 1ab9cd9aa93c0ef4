package dev.stoker.compare.diff;

import dev.stoker.compare.options.ColumnPath;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.options.TerminalFormatter;
import dev.stoker.compare.value.ValueFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Compares two schemas, and formats one line for each difference.
 *
 * <p>In the methods below, {@code path} is how options refer to a field and {@code label} is how
 * the diff prints it, such as {@code items[].price}.
 */
public final class SchemaComparator {
  private final ComparisonSettings settings;
  private final List<String> diffLines = new ArrayList<>();

  private SchemaComparator(ComparisonSettings settings) {
    this.settings = settings;
  }

  public static Optional<Difference> findDifference(
      StructType actual, StructType expected, ComparisonSettings settings) {
    settings.columnOptions().validatePaths(actual, expected);
    SchemaComparator comparison = new SchemaComparator(settings);
    comparison.compareStructs(actual, expected, ColumnPath.ROOT, "");
    if (comparison.diffLines.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Difference(
            comparison.formatMessage(),
            comparison.formatSchema(actual),
            comparison.formatSchema(expected)));
  }

  private String formatMessage() {
    List<String> lines = new ArrayList<>(List.of("Schemas differ:"));
    diffLines.stream().limit(settings.maxRows()).forEach(lines::add);
    if (diffLines.size() > settings.maxRows()) {
      lines.add("... and " + (diffLines.size() - settings.maxRows()) + " more.");
    }
    return String.join("\n", lines);
  }

  private String formatSchema(StructType schema) {
    return settings.columnOptions().getNonIgnoredFieldOrdinals(schema, ColumnPath.ROOT).stream()
        .map(ordinal -> schema.fields()[ordinal])
        .map(
            field ->
                field.toDDL() + (settings.checkMetadata() ? " " + field.metadata().json() : ""))
        .collect(Collectors.joining("\n"));
  }

  private void compareStructs(
      StructType actual, StructType expected, ColumnPath path, String label) {
    List<Integer> unmatchedOrdinals =
        settings.columnOptions().getNonIgnoredFieldOrdinals(actual, path);
    List<Integer> matchedOrdinals = new ArrayList<>();
    for (int expectedOrdinal :
        settings.columnOptions().getNonIgnoredFieldOrdinals(expected, path)) {
      StructField field = expected.fields()[expectedOrdinal];
      String fieldLabel = appendFieldNameToPathLabel(label, field);
      int actualOrdinal =
          ColumnPath.popFirstOrdinalWithFieldName(unmatchedOrdinals, actual, field.name());
      if (actualOrdinal < 0) {
        addLine(ChangeType.MISSING, fieldLabel, "missing " + field.dataType().catalogString());
      } else {
        matchedOrdinals.add(actualOrdinal);
        compareFields(
            actual.fields()[actualOrdinal], field, path.appendField(field.name()), fieldLabel);
      }
    }
    for (int actualOrdinal : unmatchedOrdinals) {
      StructField field = actual.fields()[actualOrdinal];
      String description = "unexpected " + field.dataType().catalogString();
      addLine(ChangeType.UNEXPECTED, appendFieldNameToPathLabel(label, field), description);
    }
    List<Integer> sortedOrdinals = matchedOrdinals.stream().sorted().toList();
    if (settings.checkColumnOrder() && !matchedOrdinals.equals(sortedOrdinals)) {
      addChangedLine(
          label.isEmpty() ? "column order" : "field order in " + label,
          formatFieldNames(actual, sortedOrdinals),
          formatFieldNames(actual, matchedOrdinals));
    }
  }

  private void compareFields(
      StructField actual, StructField expected, ColumnPath path, String label) {
    compareNullability(actual.nullable(), expected.nullable(), label);
    if (settings.checkMetadata() && !actual.metadata().equals(expected.metadata())) {
      addChangedLine(label, actual.metadata().json(), "metadata " + expected.metadata().json());
    }
    compareTypes(actual.dataType(), expected.dataType(), path, label);
  }

  private void compareTypes(DataType actual, DataType expected, ColumnPath path, String label) {
    if (actual instanceof StructType a && expected instanceof StructType e) {
      compareStructs(a, e, path, label);
    } else if (actual instanceof ArrayType a && expected instanceof ArrayType e) {
      compareNullability(a.containsNull(), e.containsNull(), label + "[]");
      compareTypes(a.elementType(), e.elementType(), path.toElementPath(), label + "[]");
    } else if (actual instanceof MapType a && expected instanceof MapType e) {
      compareTypes(a.keyType(), e.keyType(), path.toElementPath(), label + "[key]");
      compareNullability(a.valueContainsNull(), e.valueContainsNull(), label + "[value]");
      compareTypes(a.valueType(), e.valueType(), path.toElementPath(), label + "[value]");
    } else if (!actual.equals(expected)) {
      boolean sameCatalogString = actual.catalogString().equals(expected.catalogString());
      addChangedLine(
          label,
          sameCatalogString ? actual.toString() : actual.catalogString(),
          sameCatalogString ? expected.toString() : expected.catalogString());
    }
  }

  private void compareNullability(boolean actual, boolean expected, String label) {
    if (settings.checkNullability() && actual != expected) {
      addChangedLine(label, actual ? "nullable" : "not null", expected ? "nullable" : "not null");
    }
  }

  private void addChangedLine(String label, String actual, String expected) {
    addLine(ChangeType.CHANGED, label, "expected " + expected + " but was " + actual);
  }

  private void addLine(ChangeType type, String label, String description) {
    TerminalFormatter terminal = settings.terminal();
    String line = ValueFormatter.escapeInvisible(type.marker + " " + label + ": " + description);
    diffLines.add(terminal.applyColor(type.ansiColor, terminal.wrapText(line)));
  }

  private static String appendFieldNameToPathLabel(String label, StructField field) {
    return (label.isEmpty() ? "" : label + ".") + ValueFormatter.formatColumnName(field.name());
  }

  private static String formatFieldNames(StructType struct, List<Integer> ordinals) {
    return ordinals.stream()
        .map(ordinal -> ValueFormatter.formatColumnName(struct.fields()[ordinal].name()))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
