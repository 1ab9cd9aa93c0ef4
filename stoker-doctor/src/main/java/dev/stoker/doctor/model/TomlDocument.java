package dev.stoker.doctor.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlEntry;
import org.tomlj.TomlKeyValue;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import org.tomlj.TomlValue;

/**
 * A parsed TOML file that returns string values as spans, so that fixes can edit them.
 *
 * <p>Keys are dotted paths. A line with a syntax error is skipped, and the other lines are read.
 */
public final class TomlDocument {
  /**
   * A string value, or a string element of an array.
   *
   * @param key the dotted path from the searched table to the value, without quotes
   * @param value the source text between the quotes; escape sequences are not decoded
   */
  public record StringEntry(String key, TextSpan value) {}

  private final TextSpan file;
  private final TomlTable root;
  private final List<Integer> lineStarts = new ArrayList<>(List.of(0));

  public TomlDocument(TextSpan source) {
    // The parser handles comments, so spans use the raw text.
    String text = source.source().rawText();
    file = TextSpan.ofFile(source.source().name(), text, text);
    root = Toml.parse(text);
    for (int i = text.indexOf('\n'); i >= 0; i = text.indexOf('\n', i + 1)) {
      lineStarts.add(i + 1);
    }
  }

  /** Returns an empty span at the definition of table {@code key}, if that table exists. */
  public Optional<TextSpan> findTableHeaderPosition(String key) {
    return findEntry(key)
        .filter(entry -> entry.value().isTable())
        .map(entry -> toOffset(entry.position()))
        .map(offset -> file.withRange(offset, offset));
  }

  /** Returns the paths of the direct children of table {@code key}, in file order. */
  public List<String> listChildKeys(String key) {
    return findEntry(key).map(TomlEntry::value).filter(TomlValue::isTable).stream()
        .flatMap(table -> table.getTable().keySet().stream())
        .map(child -> key + "." + Toml.joinKeyPath(List.of(child)))
        .toList();
  }

  /** Returns empty unless the value of {@code key} is a string. */
  public Optional<TextSpan> findString(String key) {
    return findEntry(key)
        .map(TomlEntry::value)
        .filter(TomlValue::isString)
        .map(this::findStringContentSpan);
  }

  /** Returns every string in the value of {@code key}, including nested ones, in file order. */
  public List<StringEntry> findStringsUnderKey(String key) {
    List<StringEntry> entries = new ArrayList<>();
    findEntry(key).ifPresent(entry -> collectStringsInValue(List.of(), entry.value(), entries));
    return sortByOffset(entries);
  }

  /** Returns every string in the document, in file order. */
  public List<StringEntry> findAllStrings() {
    List<StringEntry> entries = new ArrayList<>();
    collectStringsInTable(List.of(), root, entries);
    return sortByOffset(entries);
  }

  private static List<StringEntry> sortByOffset(List<StringEntry> entries) {
    return entries.stream().sorted(Comparator.comparingInt(entry -> entry.value.start())).toList();
  }

  private Optional<TomlKeyValue> findEntry(String key) {
    // TomlTable.entry throws if a parent of the key is not a table, so resolve one level at a time.
    Optional<TomlTable> table = Optional.of(root);
    Optional<TomlKeyValue> entry = Optional.empty();
    for (String segment : Toml.parseDottedKey(key)) {
      entry = table.map(parent -> parent.entry(List.of(segment)));
      table = entry.map(TomlEntry::value).filter(TomlValue::isTable).map(TomlValue::getTable);
    }
    return entry;
  }

  private void collectStringsInTable(
      List<String> path, TomlTable table, List<StringEntry> entries) {
    for (String key : table.keySet()) {
      List<String> childPath = Stream.concat(path.stream(), Stream.of(key)).toList();
      collectStringsInValue(
          childPath, Objects.requireNonNull(table.entry(List.of(key))).value(), entries);
    }
  }

  private void collectStringsInValue(
      List<String> path, TomlValue value, List<StringEntry> entries) {
    if (value.isString()) {
      entries.add(new StringEntry(String.join(".", path), findStringContentSpan(value)));
    } else if (value.isTable()) {
      collectStringsInTable(path, value.getTable(), entries);
    } else if (value.isArray()) {
      TomlArray array = value.getArray();
      for (int i = 0; i < array.size(); i++) {
        collectStringsInValue(path, array.entry(i).value(), entries);
      }
    }
  }

  /** The parser reports only the opening delimiter, so this searches for the closing one. */
  private TextSpan findStringContentSpan(TomlValue value) {
    String text = file.source().rawText();
    int offset = toOffset(value.position());
    String quote = text.substring(offset, offset + 1);
    String delimiter = text.startsWith(quote.repeat(3), offset) ? quote.repeat(3) : quote;
    int start = offset + delimiter.length();
    int end = start;
    while (end < text.length() && !text.startsWith(delimiter, end)) {
      end += quote.equals("\"") && text.charAt(end) == '\\' ? 2 : 1;
    }
    return file.withRange(start, Math.min(end, text.length()));
  }

  /** Lines and columns start at 1, and columns count code points. */
  private int toOffset(@Nullable TomlPosition position) {
    Objects.requireNonNull(position, "A parsed TOML entry has no position.");
    return file.source()
        .rawText()
        .offsetByCodePoints(lineStarts.get(position.line() - 1), position.column() - 1);
  }
}
