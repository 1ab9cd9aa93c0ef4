package dev.stoker.doctor.buildtool;

import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.TomlDocument;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The pytest section of an INI or TOML configuration file.
 *
 * @param section starts on the line of the section header
 * @param driverMemoryValues the driver memory sizes that plugin options set, in file order
 */
record PytestConfig(TextSpan section, ToolArguments addopts, List<TextSpan> driverMemoryValues) {
  /** In pytest's lookup order. */
  static final List<String> FILE_NAMES =
      List.of(
          "pytest.toml",
          ".pytest.toml",
          "pytest.ini",
          ".pytest.ini",
          "pyproject.toml",
          "tox.ini",
          "setup.cfg");

  private static final List<String> TOML_TABLES =
      List.of("tool.pytest.ini_options", "tool.pytest", "pytest.ini_options", "pytest");
  private static final Pattern INI_SECTION =
      Pattern.compile(
          "(?m)^\\[(?:tool[.:])?pytest(?:\\.ini_options)?][ \\t]*((?:\\n(?!\\[).*+)*+)");
  private static final Pattern INI_ADDOPTS =
      Pattern.compile("(?m)^addopts[ \\t]*[=:](.*+(?:\\n(?:[ \\t].*+|$))*+)");

  /** An argument in a TOML string. Quotes and the backslashes of escapes are separators. */
  private static final Pattern UNQUOTED_ARGUMENT = Pattern.compile("([^\\s\"'\\\\]+)");

  /** Reads the file that {@code -c} names, or else the first file that has a pytest section. */
  static Optional<PytestConfig> read(ProjectFileReader project, ToolArguments commandArguments) {
    String[] fileNames =
        commandArguments
            .findLastValue("-c", "--config-file")
            .map(file -> new String[] {file.getText()})
            .orElse(FILE_NAMES.toArray(String[]::new));
    return project.readFiles(fileNames).stream()
        // This runs before every test run, so avoid loading the TOML parser when possible.
        .filter(file -> file.source().rawText().contains("pytest"))
        .flatMap(
            file ->
                (file.source().name().endsWith(".toml") ? parseToml(file) : parseIni(file))
                    .stream())
        .findFirst();
  }

  private static Optional<PytestConfig> parseIni(TextSpan file) {
    return file.findCaptures(INI_SECTION).stream()
        .findFirst()
        .map(
            section ->
                new PytestConfig(
                    section,
                    ToolArguments.tokenize(section.findCaptures(INI_ADDOPTS)),
                    DriverMemorySettingFinder.findInText(section)));
  }

  private static Optional<PytestConfig> parseToml(TextSpan file) {
    TomlDocument document = new TomlDocument(file);
    for (String table : TOML_TABLES) {
      Optional<TextSpan> header = document.findTableHeaderPosition(table);
      if (header.isPresent()) {
        List<TextSpan> addopts =
            document.findStringsUnderKey(table + ".addopts").stream()
                .flatMap(entry -> entry.value().findCaptures(UNQUOTED_ARGUMENT).stream())
                .toList();
        List<TextSpan> driverMemoryValues =
            document.findStringsUnderKey(table).stream()
                .flatMap(entry -> DriverMemorySettingFinder.findInTomlEntry(entry).stream())
                .toList();
        return Optional.of(
            new PytestConfig(header.get(), new ToolArguments(addopts), driverMemoryValues));
      }
    }
    return Optional.empty();
  }
}
