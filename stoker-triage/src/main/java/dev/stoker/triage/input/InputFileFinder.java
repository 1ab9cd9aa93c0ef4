package dev.stoker.triage.input;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the logs and test reports under a directory. */
public final class InputFileFinder extends SimpleFileVisitor<Path> {
  private static final Pattern INPUT_FILE_NAME =
      Pattern.compile(
          ".*\\.(?:xml|log|txt|out|dump|dumpstream)(?:\\.gz)?", Pattern.CASE_INSENSITIVE);

  private final List<Path> files = new ArrayList<>();
  private final Path root;

  private InputFileFinder(Path root) {
    this.root = root;
  }

  /** Returns sorted paths. Links to directories are followed only for {@code directory} itself. */
  public static List<Path> findFiles(Path directory) throws IOException {
    InputFileFinder finder =
        new InputFileFinder(Files.isSymbolicLink(directory) ? directory.toRealPath() : directory);
    Files.walkFileTree(finder.root, finder);
    Collections.sort(finder.files);
    return finder.files;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
    boolean isHidden =
        !directory.equals(root) && directory.getFileName().toString().startsWith(".");
    return isHidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    String name = file.getFileName().toString();
    if (Files.isRegularFile(file)
        && INPUT_FILE_NAME.matcher(name).matches()
        && !duplicatesXmlReport(file, name)) {
      files.add(file);
    }
    return FileVisitResult.CONTINUE;
  }

  /** Includes the file, so that the caller reports the error when it fails to read it. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) {
    files.add(file);
    return FileVisitResult.CONTINUE;
  }

  /** Surefire writes each class's results and output both as XML and as text files. */
  private static boolean duplicatesXmlReport(Path file, String name) {
    return name.endsWith(".txt")
        && Files.exists(
            file.resolveSibling("TEST-" + name.replaceFirst("(?:-output)?\\.txt$", ".xml")));
  }
}
