package dev.stoker.doctor.model;

import dev.stoker.core.Bytes;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the files under a project's root {@code directory} as text, with comments blanked. */
public record ProjectFileReader(Path directory) {
  private static final long MAX_FILE_BYTES = 4 * Bytes.MB;
  private static final int MAX_DIRECTORY_DEPTH = 8;
  private static final Set<String> EXCLUDED_DIRECTORIES =
      Set.of("target", "build", "node_modules", "site-packages", "conda-meta", "__pycache__");

  // Group 1 is the comment. String literals are matched so that comment markers in them are
  // skipped.
  private static final String STRING_LITERAL =
      "\"\"\"(?s:.*?)(?:\"\"\"|\\z)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'";
  private static final Pattern XML_COMMENT = Pattern.compile("(<!--(?s:.*?)(?:-->|\\z))");
  private static final Pattern SLASH_COMMENT =
      Pattern.compile(STRING_LITERAL + "|(//.*|/\\*(?s:.*?)(?:\\*/|\\z))");
  private static final Pattern HASH_COMMENT =
      Pattern.compile(STRING_LITERAL + "|(#.*|(?m:^[ \\t]*;.*))");

  public ProjectFileReader {
    directory = directory.toAbsolutePath().normalize();
  }

  public boolean hasAnyFile(List<String> names) {
    return names.stream().anyMatch(name -> Files.isRegularFile(directory.resolve(name)));
  }

  /** Reads the files in {@code names} that exist. */
  public List<TextSpan> readFiles(String... names) {
    return Stream.of(names).flatMap(name -> readFile(directory.resolve(name)).stream()).toList();
  }

  /**
   * Returns empty if {@code file} is not a regular file.
   *
   * @throws UsageException if it is unreadable, too large or not text
   */
  public Optional<TextSpan> readFile(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    String name = directory.relativize(file.toAbsolutePath().normalize()).toString();
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw new UsageException(
            name + " exceeds the file size limit of " + Bytes.formatSize(MAX_FILE_BYTES) + ".");
      }
      String rawText =
          new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
              .replace("\uFEFF", "")
              .replaceAll("\r\n?", "\n");
      if (rawText.indexOf('\0') >= 0) {
        throw new UsageException(name + " is not UTF-8 text.");
      }
      return Optional.of(TextSpan.ofFile(name, rawText, blankComments(name, rawText)));
    } catch (IOException e) {
      throw new UsageException("Cannot read " + name + ": " + e);
    }
  }

  /** Reads the source files whose relative path passes {@code pathFilter}, shallowest first. */
  public List<TextSpan> readMatchingFiles(Predicate<String> pathFilter) {
    List<Path> relativePaths = new ArrayList<>();
    try {
      Path root = directory.toRealPath();
      Files.walkFileTree(
          root,
          Set.of(),
          MAX_DIRECTORY_DEPTH,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(
                Path subdirectory, BasicFileAttributes unused) {
              String name = String.valueOf(subdirectory.getFileName());
              boolean isExcluded =
                  name.startsWith(".")
                      || EXCLUDED_DIRECTORIES.contains(name)
                      || Files.exists(subdirectory.resolve("pyvenv.cfg"));
              return isExcluded && !subdirectory.equals(root)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              Path relativePath = root.relativize(file);
              if (attributes.size() <= MAX_FILE_BYTES && pathFilter.test(relativePath.toString())) {
                relativePaths.add(relativePath);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unused) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw new UsageException("Cannot read " + directory + ": " + e);
    }
    relativePaths.sort(Comparator.comparingInt(Path::getNameCount).thenComparing(Path::toString));
    return relativePaths.stream()
        .flatMap(file -> readFile(directory.resolve(file)).stream())
        .toList();
  }

  /** Returns the sorted paths under {@code root} that match {@code glob}, one level per segment. */
  public static List<Path> expandGlob(Path root, String glob) {
    List<Path> matches = List.of(root);
    for (String segment : glob.split("/")) {
      List<Path> children = new ArrayList<>();
      for (Path parent : matches) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, segment)) {
          entries.forEach(children::add);
        } catch (IOException ignored) {
          // A parent that is not a readable directory has no matches.
        }
      }
      matches = children;
    }
    return matches.stream().sorted().toList();
  }

  private static String blankComments(String fileName, String rawText) {
    Pattern commentPattern =
        fileName.endsWith(".xml")
            ? XML_COMMENT
            : fileName.matches(".*\\.(gradle|kts|sbt|scala)") ? SLASH_COMMENT : HASH_COMMENT;
    char[] code = rawText.toCharArray();
    for (Matcher comment = commentPattern.matcher(rawText); comment.find(); ) {
      for (int i = comment.start(1); i < comment.end(1); i++) {
        code[i] = code[i] == '\n' ? '\n' : ' ';
      }
    }
    return new String(code);
  }
}
