package dev.stoker.compare.testdata;

import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.options.ColumnPath;
import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.value.ValueFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Parses a table whose cells are separated by pipes: plain, Markdown, or {@code show()} output. */
public final class TextTableParser {
  private static final Pattern BORDER_PATTERN = Pattern.compile("\\+[-+]*\\+");
  private static final Pattern HEADER_SEPARATOR_PATTERN =
      Pattern.compile("(?=.*(--|-:|:-|\\|-\\|))[-|:+\\s]+");

  /** Captures a name in backticks or a plain name, and then an optional type. */
  private static final Pattern HEADING_PATTERN =
      Pattern.compile("(?:`([^`]+)`|([^:`]+?))\\s*(?::(.*))?");

  private static final String HEADER_LOCATION = "Table header";

  private final List<String> headings;
  private final List<String> rowLines;
  private final boolean hasOuterPipes;

  private TextTableParser(String table) {
    List<String> lines =
        new ArrayList<>(
            (table.startsWith("\uFEFF") ? table.substring(1) : table)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList());
    boolean hasBorders = !lines.isEmpty() && BORDER_PATTERN.matcher(lines.get(0)).matches();
    if (hasBorders) {
      lines.removeIf(line -> BORDER_PATTERN.matcher(line).matches());
    } else if (lines.size() > 1 && HEADER_SEPARATOR_PATTERN.matcher(lines.get(1)).matches()) {
      lines.remove(1);
    }
    if (lines.isEmpty()) {
      throw new InputValidationException("The table is empty; it must have a header line.");
    }
    hasOuterPipes = lines.get(0).startsWith("|");
    headings = splitLine(lines.get(0), HEADER_LOCATION, List.of());
    rowLines = lines.subList(1, lines.size());
  }

  /**
   * Parses a table whose header defines its columns. A column without a type in the header has its
   * type in {@code defaultTypes}, or else is a string.
   */
  public static Dataset<Row> parseWithDefaultTypes(
      SparkSession spark, String table, StructType defaultTypes) {
    return new TextTableParser(table).createDataFrame(spark, defaultTypes, false);
  }

  /** Parses a table whose header names exactly the columns of {@code schema}, in any order. */
  public static Dataset<Row> parseWithSchema(SparkSession spark, String table, StructType schema) {
    return new TextTableParser(table).createDataFrame(spark, schema, true);
  }

  private Dataset<Row> createDataFrame(
      SparkSession spark, StructType schema, boolean enforceSchema) {
    List<Integer> unusedOrdinals =
        ColumnOptions.DEFAULT.getNonIgnoredFieldOrdinals(schema, ColumnPath.ROOT);
    StructField[] fields = new StructField[headings.size()];
    int[] outputOrdinals = new int[fields.length];
    for (int i = 0; i < fields.length; i++) {
      String location = HEADER_LOCATION + ", column " + (i + 1);
      Matcher heading = HEADING_PATTERN.matcher(headings.get(i));
      if (!heading.matches()) {
        throw new InputValidationException(
            "%s: expected \"name\" or \"name: type\", got %s."
                .formatted(location, ValueFormatter.quoteString(headings.get(i))));
      }
      String name = heading.group(1) != null ? heading.group(1) : heading.group(2);
      int schemaOrdinal = ColumnPath.popFirstOrdinalWithFieldName(unusedOrdinals, schema, name);
      if (schemaOrdinal < 0 && enforceSchema) {
        throw ColumnPath.createUnknownColumnError(
            name, List.of(schema.fieldNames()), "in the table header");
      }
      outputOrdinals[i] = enforceSchema ? schemaOrdinal : i;
      if (heading.group(3) != null) {
        fields[i] = parseTypedColumnHeading(name, heading.group(3), location);
        if (enforceSchema) {
          requireSameType(fields[i], schema.fields()[schemaOrdinal], location);
        }
      } else if (schemaOrdinal >= 0) {
        fields[i] = schema.fields()[schemaOrdinal];
      } else {
        fields[i] = DataTypes.createStructField(name, DataTypes.StringType, true);
      }
    }
    if (enforceSchema && !unusedOrdinals.isEmpty()) {
      String name = schema.fields()[unusedOrdinals.get(0)].name();
      throw new InputValidationException(
          HEADER_LOCATION + ": column '" + name + "' of the schema is missing.");
    }
    List<String> columnNames = Arrays.stream(fields).map(StructField::name).toList();
    return LocalDataFrameFactory.createDataFrame(
        spark,
        enforceSchema ? schema : new StructType(fields),
        parseRows(columnNames, outputOrdinals));
  }

  private static StructField parseTypedColumnHeading(String name, String type, String location) {
    try {
      StructField[] fields = DdlParser.parseSchema("`" + name + "` " + type.strip()).fields();
      if (fields.length == 1) {
        return fields[0];
      }
    } catch (InputValidationException e) {
      // Spark's message would quote the generated DDL, which the user did not write.
    }
    throw new InputValidationException(
        "%s (%s): %s is not a Spark type."
            .formatted(location, name, ValueFormatter.quoteString(type.strip())));
  }

  private static void requireSameType(
      StructField headerField, StructField schemaField, String location) {
    if (!headerField.dataType().sameType(schemaField.dataType())) {
      throw new InputValidationException(
          "%s (%s): type %s differs from type %s in the schema."
              .formatted(
                  location,
                  headerField.name(),
                  headerField.dataType().catalogString(),
                  schemaField.dataType().catalogString()));
    }
  }

  private List<Object[]> parseRows(List<String> columnNames, int[] outputOrdinals) {
    List<Object[]> rows = new ArrayList<>();
    for (String line : rowLines) {
      String location = "Row " + (rows.size() + 1);
      List<String> cells = splitLine(line, location, columnNames);
      if (cells.size() < columnNames.size()) {
        throw new InputValidationException(
            "%s, column %s: the cell is missing; expected %d cells, got %d."
                .formatted(
                    location, columnNames.get(cells.size()), columnNames.size(), cells.size()));
      } else if (cells.size() > columnNames.size()) {
        throw new InputValidationException(
            "%s, column %d: too many cells; expected %d, got %d. Quote text that contains a |."
                .formatted(location, columnNames.size() + 1, columnNames.size(), cells.size()));
      }
      Object[] row = new Object[cells.size()];
      for (int i = 0; i < row.length; i++) {
        row[outputOrdinals[i]] = new LiteralRowConverter.TableCell(cells.get(i));
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * Splits {@code line} at pipes that are neither escaped nor quoted. Double quotes are special
   * only in a cell that starts as a JSON string, array or object, so {@code 5" disk} is plain text.
   */
  private List<String> splitLine(String line, String location, List<String> columnNames) {
    List<String> cells = new ArrayList<>();
    StringBuilder cell = new StringBuilder();
    boolean isJsonCell = false;
    boolean inQuotes = false;
    for (int i = hasOuterPipes && line.startsWith("|") ? 1 : 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '|' && !inQuotes) {
        cells.add(cell.toString().strip());
        cell.setLength(0);
      } else if (c == '\\' && line.startsWith("|", i + 1)) {
        cell.append(line.charAt(++i));
      } else if (c == '\\' && inQuotes && i + 1 < line.length()) {
        cell.append(c).append(line.charAt(++i));
      } else if (!cell.isEmpty() || !Character.isWhitespace(c)) {
        isJsonCell = cell.isEmpty() ? "\"[{".indexOf(c) >= 0 : isJsonCell;
        inQuotes ^= isJsonCell && c == '"';
        cell.append(c);
      }
    }
    if (inQuotes) {
      Object column =
          cells.size() < columnNames.size() ? columnNames.get(cells.size()) : cells.size() + 1;
      throw new InputValidationException(
          "%s, column %s: unterminated double quote in %s."
              .formatted(location, column, ValueFormatter.escapeInvisible(cell.toString())));
    }
    if (!hasOuterPipes || !cell.isEmpty()) {
      cells.add(cell.toString().strip());
    }
    return cells;
  }
}
