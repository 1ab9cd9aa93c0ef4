package dev.stoker.report;

import dev.stoker.core.Bytes;
import dev.stoker.core.Redaction;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the project's source files by the relative paths in findings and test names. */
final class SourceFileReader {
  private static final long MAX_FILE_BYTES = 2 * Bytes.MB;
  private static final int MAX_SEARCH_DEPTH = 16;
  private static final Set<String> SKIPPED_DIRECTORIES =
      Set.of("node_modules", "site-packages", "target", "build");

  private final List<Path> roots;
  private final Map<String, List<String>> redactedLinesByFile = new HashMap<>();
  private @Nullable List<File> filesUnderFirstRoot;

  SourceFileReader(List<Path> roots) {
    this.roots = roots;
  }

  static SourceFileReader ofWorkingDirectory() {
    return new SourceFileReader(List.of(Path.of("").toAbsolutePath()));
  }

  /** The project's root is the working directory or an ancestor of {@code reportDirectory}. */
  static SourceFileReader ofReportDirectory(Path reportDirectory) {
    List<Path> roots = new ArrayList<>(List.of(Path.of("").toAbsolutePath()));
    for (Path root = reportDirectory.toAbsolutePath(); root != null; root = root.getParent()) {
      roots.add(root);
    }
    return new SourceFileReader(roots);
  }

  /** The file's lines with secrets masked. Empty if it is missing, too large or not source. */
  List<String> getRedactedLines(String fileName) {
    return redactedLinesByFile.computeIfAbsent(
        fileName,
        name ->
            resolve(name)
                .flatMap(SourceFileReader::readSource)
                .map(source -> Redaction.redactFileContent(name, source).lines().toList())
                .orElse(List.of()));
  }

  /** The unmasked contents of the file at {@code path}, or else of all whose path ends in it. */
  List<String> readByPathSuffix(String path) {
    List<File> files = resolve(path).map(List::of).orElseGet(() -> findByPathSuffix(path));
    return files.stream().flatMap(file -> readSource(file).stream()).toList();
  }

  private Optional<File> resolve(String fileName) {
    boolean isAbsolute = new File(fileName).isAbsolute();
    return roots.stream()
        .map(root -> new File(isAbsolute ? null : root.toFile(), fileName))
        .filter(File::isFile)
        .findFirst();
  }

  private List<File> findByPathSuffix(String path) {
    if (filesUnderFirstRoot == null) {
      filesUnderFirstRoot = new ArrayList<>();
      collectSourceFiles(roots.get(0).toFile(), 0, filesUnderFirstRoot);
    }
    String suffix = File.separator + path;
    return filesUnderFirstRoot.stream().filter(file -> file.getPath().endsWith(suffix)).toList();
  }

  private static void collectSourceFiles(File directory, int depth, List<File> files) {
    File[] children = depth < MAX_SEARCH_DEPTH ? directory.listFiles() : null;
    for (File child : children == null ? new File[0] : children) {
      String name = child.getName();
      if (Redaction.isSourceFile(name)) {
        files.add(child);
      } else if (!name.startsWith(".")
          && !SKIPPED_DIRECTORIES.contains(name)
          && child.isDirectory()
          && !Files.isSymbolicLink(child.toPath())) {
        collectSourceFiles(child, depth + 1, files);
      }
    }
  }

  private static Optional<String> readSource(File file) {
    if (!Redaction.isSourceFile(file.getName()) || file.length() > MAX_FILE_BYTES) {
      return Optional.empty();
    }
    try {
      String text = new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
      return Optional.of(text.replace("\uFEFF", "").replaceAll("\r\n?", "\n"));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
