package dev.stoker.scan;

import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/** Lists the source files under a directory, excluding those that Git ignores. */
final class SourceFileFinder {
  /** The patterns of one ignore file, linked to those of the ancestor directories. */
  private record IgnoreRules(
      Path directory, IgnoreNode patterns, @Nullable IgnoreRules parentRules) {
    boolean isIgnored(Path path, boolean isDirectory) {
      String relativePath = SourceText.toPortablePath(directory.relativize(path));
      Boolean ignored = patterns.checkIgnored(relativePath, isDirectory);
      return ignored != null
          ? ignored
          : parentRules != null && parentRules.isIgnored(path, isDirectory);
    }
  }

  /** Receives each directory or ignore file that cannot be read. */
  interface ReadErrorHandler {
    void handleReadError(Path path, IOException cause);
  }

  private final List<Path> files = new ArrayList<>();
  private final ReadErrorHandler errorHandler;

  private SourceFileFinder(ReadErrorHandler errorHandler) {
    this.errorHandler = errorHandler;
  }

  static List<Path> findSourceFiles(Path directory, ReadErrorHandler errorHandler) {
    SourceFileFinder finder = new SourceFileFinder(errorHandler);
    finder.visitDirectory(directory, finder.loadAncestorIgnoreRules(directory));
    return finder.files;
  }

  private @Nullable IgnoreRules loadAncestorIgnoreRules(Path directory) {
    Deque<Path> ancestors = new ArrayDeque<>();
    Path repositoryRoot = directory;
    while (!Files.exists(repositoryRoot.resolve(".git"))) {
      repositoryRoot = repositoryRoot.getParent();
      if (repositoryRoot == null) {
        return null;
      }
      ancestors.push(repositoryRoot);
    }
    IgnoreRules rules = loadIgnoreFile(repositoryRoot, ".git/info/exclude", null);
    for (Path parent : ancestors) {
      rules = loadIgnoreFile(parent, ".gitignore", rules);
    }
    return rules;
  }

  private @Nullable IgnoreRules loadIgnoreFile(
      Path directory, String fileName, @Nullable IgnoreRules parentRules) {
    Path file = directory.resolve(fileName);
    if (!Files.isRegularFile(file)) {
      return parentRules;
    }
    try (InputStream in = Files.newInputStream(file)) {
      IgnoreNode patterns = new IgnoreNode();
      patterns.parse(in);
      return new IgnoreRules(directory, patterns, parentRules);
    } catch (IOException e) {
      errorHandler.handleReadError(file, e);
      return parentRules;
    }
  }

  private void visitDirectory(Path directory, @Nullable IgnoreRules parentRules) {
    IgnoreRules rules = loadIgnoreFile(directory, ".gitignore", parentRules);
    List<Path> entries;
    try (Stream<Path> listing = Files.list(directory)) {
      entries = listing.sorted().toList();
    } catch (IOException e) {
      errorHandler.handleReadError(directory, e);
      return;
    }
    for (Path entry : entries) {
      boolean isDirectory = Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS);
      if (rules != null && rules.isIgnored(entry, isDirectory)) {
        continue;
      }
      if (isDirectory && !entry.endsWith(".git") && !Files.exists(entry.resolve("pyvenv.cfg"))) {
        visitDirectory(entry, rules);
      } else if (SourceLanguage.fromFileName(entry).isPresent()
          && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
        files.add(entry);
      }
    }
  }
}
