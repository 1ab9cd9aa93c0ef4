package dev.stoker.spark.python;

import dev.stoker.core.RunDirectory;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that this JVM reads only once, such as its classes. A change makes the JVM stale. */
final class JvmLaunchInputFiles {
  /** System properties that list files. The JVM has expanded the wildcards of the first. */
  private static final List<String> PATH_PROPERTIES =
      List.of(
          "java.class.path",
          "spark.driver.extraClassPath",
          "spark.driver.extraLibraryPath",
          "spark.jars");

  /** Options that name the JVM's or Stoker's own output, or a class archive. */
  private static final Pattern OUTPUT_OPTION =
      Pattern.compile("(-XX:|-Xlog|-Dstoker\\.).*|.*\\.log");

  /** Hidden files, and Python's, which change between runs and which the JVM never loads. */
  private static final Pattern IGNORED_NAME = Pattern.compile("\\..+|__pycache__|.*\\.py");

  /** Files, and directories that count with everything beneath them. */
  private final Set<Path> trees = new HashSet<>();

  /** Directories of which every jar counts, because a wildcard may have selected the jars. */
  private final Set<Path> jarDirectories = new HashSet<>();

  private final Map<Path, Map<String, Object>> stampsAtLaunch;

  JvmLaunchInputFiles() throws IOException {
    trees.add(Path.of(System.getProperty("java.home"), "lib", "modules"));
    for (String property : PATH_PROPERTIES) {
      splitPaths(System.getProperty(property, "")).forEach(this::addClassPathEntry);
    }
    // `stoker run` names the agent by a link in the run directory, which each run replaces.
    Path runDirectory = Path.of(System.getProperty(RunDirectory.PATH_PROPERTY));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !OUTPUT_OPTION.matcher(option).matches())
        .flatMap(option -> splitPaths(option.replace('=', ',')).stream())
        .filter(path -> Files.isRegularFile(path) && !path.startsWith(runDirectory))
        .forEach(trees::add);
    stampsAtLaunch = readChangeDetectionAttributes();
  }

  /** Returns a file that was modified, added or deleted since the launch. */
  Optional<Path> findChangedFile() throws IOException {
    Map<Path, Map<String, Object>> stamps = readChangeDetectionAttributes();
    return Stream.concat(stamps.keySet().stream(), stampsAtLaunch.keySet().stream())
        .filter(file -> !Objects.equals(stamps.get(file), stampsAtLaunch.get(file)))
        .min(Comparator.naturalOrder());
  }

  /** Splits a list of paths or {@code file:} URIs. A scheme is left as a path of its own. */
  private static List<Path> splitPaths(String list) {
    return Pattern.compile("[,:]")
        .splitAsStream(list.replace("%20", " "))
        .filter(name -> !name.isEmpty())
        .map(name -> Path.of(name).toAbsolutePath())
        .toList();
  }

  private void addClassPathEntry(Path entry) {
    if (entry.toString().endsWith(".jar") || entry.endsWith("*")) {
      jarDirectories.add(entry.resolveSibling(""));
    } else {
      trees.add(entry);
    }
  }

  private Map<Path, Map<String, Object>> readChangeDetectionAttributes() throws IOException {
    Set<Path> roots = new HashSet<>(trees);
    for (Path directory : jarDirectories) {
      File[] jars = directory.toFile().listFiles((parent, name) -> name.endsWith(".jar"));
      for (File jar : jars == null ? new File[0] : jars) {
        roots.add(jar.toPath());
      }
    }
    Map<Path, Map<String, Object>> stamps = new HashMap<>();
    for (Path root : roots) {
      Files.walkFileTree(
          root,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new StampCollector(root, stamps));
    }
    return stamps;
  }

  private static final class StampCollector extends SimpleFileVisitor<Path> {
    private final Path root;
    private final Map<Path, Map<String, Object>> stamps;

    StampCollector(Path root, Map<Path, Map<String, Object>> stamps) {
      this.root = root;
      this.stamps = stamps;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
      return isIgnored(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      if (attributes.isRegularFile() && !isIgnored(file)) {
        // Unlike the modification time, these change when a build preserves timestamps.
        stamps.put(file, Files.readAttributes(file, "unix:ctime,ino,size"));
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path missingOrUnreadable, IOException error) {
      return FileVisitResult.CONTINUE;
    }

    private boolean isIgnored(Path path) {
      return !path.equals(root) && IGNORED_NAME.matcher(path.getFileName().toString()).matches();
    }
  }
}
