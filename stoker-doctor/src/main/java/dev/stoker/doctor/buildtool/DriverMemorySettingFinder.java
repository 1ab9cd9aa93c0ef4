package dev.stoker.doctor.buildtool;

import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.TomlDocument;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the values of Spark's driver memory property, command-line option and variable. */
final class DriverMemorySettingFinder {
  private static final String NAMES =
      "(?:spark\\.driver\\.memory|--driver-memory|SPARK_DRIVER_MEMORY)";
  private static final Pattern TOML_KEY = Pattern.compile("(?:.*\\.)?" + NAMES);
  private static final Pattern NAME_AND_VALUE =
      Pattern.compile(NAMES + "\\b[\"']?]?(?:\\s*[,=:]\\s*|[ \\t]+)f?[\"']?([^\\s\"',)}\\]]+)");

  private DriverMemorySettingFinder() {}

  /** Searches Python code, INI text, {@code spark-defaults.conf} or command-line arguments. */
  static List<TextSpan> findInText(TextSpan text) {
    return text.findCaptures(NAME_AND_VALUE);
  }

  /** The setting's name is either the entry's key or a part of its string value. */
  static List<TextSpan> findInTomlEntry(TomlDocument.StringEntry entry) {
    return TOML_KEY.matcher(entry.key()).matches()
        ? List.of(entry.value())
        : findInText(entry.value());
  }
}
