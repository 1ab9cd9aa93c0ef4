package dev.stoker.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the XML files that a command writes, and ignores those of earlier runs. */
final class JunitXmlCollector {
  /** A build copies its resources into these, and they may include sample reports. */
  private static final Set<String> SKIPPED_DIRECTORIES =
      Set.of("classes", "test-classes", "resources", "node_modules", "site-packages");

  private final Path projectRoot;
  private final List<Path> explicitFiles = new ArrayList<>();
  private final Map<Path, Long> initialTimes;

  /** Must be called before {@code command} runs its tests. */
  JunitXmlCollector(Path projectRoot, List<String> command, List<Path> expectedFiles)
      throws IOException {
    this.projectRoot = projectRoot.toRealPath();
    explicitFiles.addAll(expectedFiles);
    for (String argument : command) {
      if (argument.endsWith(".xml")) {
        explicitFiles.add(
            this.projectRoot.resolve(argument.replaceFirst("^--[\\w-]+=", "")).normalize());
      }
    }
    initialTimes = readModificationTimes();
  }

  List<Path> collectWrittenFiles() throws IOException {
    Map<Path, Long> changedTimes = readModificationTimes();
    changedTimes.entrySet().removeAll(initialTimes.entrySet());
    return List.copyOf(changedTimes.keySet());
  }

  private Map<Path, Long> readModificationTimes() throws IOException {
    List<Path> files = new ArrayList<>(explicitFiles);
    Files.walkFileTree(
        projectRoot,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            String name = directory.equals(projectRoot) ? "" : directory.toFile().getName();
            boolean skip = name.startsWith(".") || SKIPPED_DIRECTORIES.contains(name);
            return skip ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && file.toString().endsWith(".xml")) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            return FileVisitResult.CONTINUE;
          }
        });
    Map<Path, Long> times = new TreeMap<>();
    for (Path path : files) {
      File file = path.toFile();
      if (file.isFile() && file.canRead()) {
        times.put(path, file.lastModified());
      }
    }
    return times;
  }
}
