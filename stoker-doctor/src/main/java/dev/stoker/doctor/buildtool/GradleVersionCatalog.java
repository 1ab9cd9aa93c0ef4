package dev.stoker.doctor.buildtool;

import dev.stoker.doctor.model.BuildVariables;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.TomlDocument;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The versions and libraries in {@code gradle/libs.versions.toml}. */
record GradleVersionCatalog(TomlDocument document) {
  /** Captures the three parts of {@code group:artifact:version}. The version is optional. */
  static final String COORDINATES = "([\\w.-]+):([^\\s:\"']+)(?::([^\\s:\"']+)[^\\s\"']*)?";

  private static final Pattern MODULE = Pattern.compile("^" + COORDINATES + "$");

  static Optional<GradleVersionCatalog> read(ProjectFileReader project) {
    return project
        .readFile(project.directory().resolve("gradle/libs.versions.toml"))
        .map(TomlDocument::new)
        .map(GradleVersionCatalog::new);
  }

  void addVersionsTo(BuildVariables variables) {
    document
        .findStringsUnderKey("versions")
        .forEach(entry -> variables.putIfAbsent(entry.key(), entry.value()));
  }

  /**
   * Returns libraries with {@code group:artifact} coordinates before those with separate keys. The
   * order determines which version is reported as mismatched, and so the fingerprint.
   */
  List<LibraryDependency> readDependencies(BuildVariables variables) {
    List<String> libraryKeys = document.listChildKeys("libraries");
    return Stream.concat(
            libraryKeys.stream()
                .flatMap(key -> readDependencyFromCoordinates(key, variables).stream()),
            libraryKeys.stream()
                .flatMap(key -> readDependencyFromGroupAndName(key, variables).stream()))
        .toList();
  }

  private Optional<LibraryDependency> readDependencyFromCoordinates(
      String libraryKey, BuildVariables variables) {
    return document
        .findString(libraryKey)
        .or(() -> document.findString(libraryKey + ".module"))
        .flatMap(
            module ->
                module.findMatches(MODULE).stream()
                    .findFirst()
                    .map(
                        match ->
                            new LibraryDependency(
                                match.group(1),
                                variables.expandReferences(module.getCaptureGroupSpan(match, 2)),
                                (match.group(3) == null
                                        ? findVersion(libraryKey)
                                        : Optional.of(module.getCaptureGroupSpan(match, 3)))
                                    .map(variables::evaluateLiteralOrConstant))));
  }

  private Optional<LibraryDependency> readDependencyFromGroupAndName(
      String libraryKey, BuildVariables variables) {
    Optional<TextSpan> group = document.findString(libraryKey + ".group");
    Optional<TextSpan> name = document.findString(libraryKey + ".name");
    if (group.isEmpty() || name.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new LibraryDependency(
            group.get().getText(),
            variables.expandReferences(name.get()),
            findVersion(libraryKey).map(variables::evaluateLiteralOrConstant)));
  }

  /** Returns a literal version, or the name of an entry in {@code [versions]}. */
  private Optional<TextSpan> findVersion(String libraryKey) {
    return document
        .findString(libraryKey + ".version")
        .or(() -> document.findString(libraryKey + ".version.ref"));
  }
}
