package dev.stoker.spark.run;

import dev.stoker.core.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a stack frame or Python line to a source location relative to the project root. */
final class SourceLocator {
  private static final List<String> SOURCE_SETS = List.of("test", "main", "it");
  private static final List<String> LANGUAGES = List.of("java", "scala", "kotlin");

  private final Map<Location, UserCallSite> siteCache = new ConcurrentHashMap<>();
  private final Path projectRoot =
      StokerRuntime.hasAgent() ? TestRun.get().getProjectRoot() : Path.of("").toAbsolutePath();

  private SourceLocator() {}

  static SourceLocator getInstance() {
    return StokerRuntime.getRunState().get(SourceLocator.class, SourceLocator::new);
  }

  UserCallSite locatePythonLine(Location line) {
    return siteCache.computeIfAbsent(line, key -> createSite(Path.of(line.file()), line.line()));
  }

  UserCallSite locateFrame(StackWalker.StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    String name = frame.getFileName() == null ? type.getName() : frame.getFileName();
    Path file = Path.of(type.getPackageName().replace('.', '/'), name);
    int line = Math.max(0, frame.getLineNumber());
    Path codeSource = findCodeSource(type);
    return siteCache.computeIfAbsent(
        new Location(codeSource + "!" + file, line),
        key -> createSite(findSourceFile(file, codeSource), line));
  }

  /** Returns the jar or directory that {@code type} was loaded from. */
  static @Nullable Path findCodeSource(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL url = source == null ? null : source.getLocation();
    try {
      return url != null && url.getProtocol().equals("file") ? Path.of(url.toURI()) : null;
    } catch (URISyntaxException | IllegalArgumentException e) {
      return null;
    }
  }

  /**
   * Searches the ancestors of {@code codeSource}: build tools write classes below the module's
   * directory.
   */
  private static Path findSourceFile(Path packagePath, @Nullable Path codeSource) {
    for (Path module = codeSource; module != null; module = module.getParent()) {
      List<Path> directories = listSourceDirectories(module);
      Optional<Path> source =
          directories.stream()
              .map(directory -> directory.resolve(packagePath))
              .filter(Files::exists)
              .findFirst();
      if (source.isEmpty() && codeSource != null && Files.isDirectory(codeSource)) {
        source = findUniqueFile(packagePath.getFileName(), directories);
      }
      if (source.isPresent()) {
        return source.get();
      }
    }
    return packagePath;
  }

  private static List<Path> listSourceDirectories(Path module) {
    return SOURCE_SETS.stream()
        .flatMap(
            set ->
                LANGUAGES.stream().map(language -> module.resolve(Path.of("src", set, language))))
        .filter(Files::isDirectory)
        .toList();
  }

  /** Searches by file name, since a source file need not be in its package's directory. */
  private static Optional<Path> findUniqueFile(Path name, List<Path> directories) {
    List<Path> matches = new ArrayList<>();
    for (Path directory : directories) {
      try (Stream<Path> files = Files.walk(directory)) {
        files.filter(file -> file.endsWith(name)).forEach(matches::add);
      } catch (IOException | UncheckedIOException unreadable) {
        return Optional.empty();
      }
    }
    return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
  }

  private UserCallSite createSite(Path file, int line) {
    Path displayPath = file.startsWith(projectRoot) ? projectRoot.relativize(file) : file;
    return new UserCallSite(
        new Location(displayPath.toString(), line), computeLineTextIdentity(file, line));
  }

  /**
   * Returns the line's text and its occurrence number in the file. Baseline fingerprints depend on
   * this format.
   */
  private static String computeLineTextIdentity(Path file, int line) {
    try {
      List<String> lines =
          Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
              .limit(line)
              .map(String::strip)
              .toList();
      if (line > 0 && lines.size() == line) {
        return lines.get(line - 1) + "#" + Collections.frequency(lines, lines.get(line - 1));
      }
    } catch (IOException noSource) {
      // Without a source file, fall back to the line number.
    }
    return "line " + line;
  }
}
