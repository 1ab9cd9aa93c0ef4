package dev.stoker.agent.archive;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.stoker.agent.command.ArgumentFile;
import dev.stoker.agent.command.JavaCommand;
import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.core.Bytes;
import dev.stoker.core.CacheDirectory;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Builds the requested archives in a process of its own, at the lowest priority. A request is a
 * file with the test JVM's executable, its jars, and then the classes that it used, one to a line.
 */
public final class ClassArchiveBuilder {
  private static final long MAX_ARCHIVE_BYTES = Bytes.GB;
  private static final long MAX_LIST_BYTES = 64 * Bytes.MB;
  private static final int TIMEOUT_MINUTES = 15;
  private static final String MULTI_RELEASE_PREFIX = "META-INF/versions/";
  private static final String REQUEST_SUFFIX = ".job";

  /**
   * A CI runner kills what a step leaves running, so there {@code stoker prepare} builds the
   * archive.
   */
  private static final List<String> CI_VARIABLES = List.of("CI", "JENKINS_URL", "TF_BUILD");

  private final ClassArchive archive;
  private final String javaExecutable;
  private final String libraries;

  private ClassArchiveBuilder(ClassArchive archive, String javaExecutable, String libraries) {
    this.archive = archive;
    this.javaExecutable = javaExecutable;
    this.libraries = libraries;
  }

  static void requestArchive(Path agentJar, ClassArchive archive, Path classList, String libraries)
      throws IOException {
    List<String> lines = new ArrayList<>(List.of(Processes.getJavaExecutable(), libraries));
    lines.addAll(ClassArchive.readClassList(classList));
    Files.delete(classList);
    if (RunDirectory.findCurrent()
        .filter(run -> Files.exists(run.getInterruptMarker()))
        .isPresent()) {
      return;
    }
    Path temporaryFile = Files.write(Files.createTempFile(archive.directory(), null, null), lines);
    Files.move(temporaryFile, archive.getPathWithSuffix(REQUEST_SUFFIX), ATOMIC_MOVE);
    CacheDirectory.evictToLimit(archive.directory(), REQUEST_SUFFIX, MAX_LIST_BYTES);
    if (CI_VARIABLES.stream()
        .allMatch(name -> System.getenv().getOrDefault(name, "").matches("|false|0"))) {
      List<String> arguments =
          List.of(
              "-cp",
              agentJar.toString(),
              ClassArchiveBuilder.class.getName(),
              archive.directory().toString());
      createLowPriorityJavaProcessBuilder(
              Processes.getJavaExecutable(), archive.directory(), arguments)
          .start()
          .getOutputStream()
          .close();
    }
  }

  /** The argument is the directory of the archives. Waits for another builder to finish first. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path directory = Path.of(args[0]);
    try (FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      File[] requests =
          directory.toFile().listFiles((parent, name) -> name.endsWith(REQUEST_SUFFIX));
      for (File request : Objects.requireNonNull(requests)) {
        List<String> lines = Files.readAllLines(request.toPath());
        Files.delete(request.toPath());
        ClassArchive archive =
            new ClassArchive(directory, request.getName().replace(REQUEST_SUFFIX, ""));
        new ClassArchiveBuilder(archive, lines.get(0), lines.get(1))
            .buildIfNeeded(lines.subList(2, lines.size()));
      }
      CacheDirectory.evictToLimit(directory, ClassArchive.ARCHIVE_SUFFIX, MAX_ARCHIVE_BYTES);
      for (String suffix :
          List.of(
              ClassArchive.USED_LIST_SUFFIX,
              ClassArchive.ARCHIVED_LIST_SUFFIX,
              ClassArchive.FAILURE_MARKER_SUFFIX)) {
        CacheDirectory.evictToLimit(directory, suffix, MAX_LIST_BYTES);
      }
    }
  }

  private void buildIfNeeded(List<String> usedClasses) throws IOException, InterruptedException {
    // The jars can change between a request and its build.
    List<File> jars = PartitionedClassPath.parse(libraries).entries();
    Set<String> classes = archive.readUsedClasses();
    if (archive.hasJars(jars)
        && new File(javaExecutable).exists()
        && archive.needsBuilding(classes, new HashSet<>(usedClasses))) {
      classes.addAll(usedClasses);
      build(classes, jars);
    }
  }

  private void build(Set<String> classes, List<File> jars)
      throws IOException, InterruptedException {
    // Fixed names, so that the files of killed builds do not accumulate.
    Path temporaryList = archive.directory().resolve("temporary-list");
    Path temporaryArchive = archive.directory().resolve("temporary-archive");
    Path argumentFile = archive.directory().resolve("temporary-arguments");
    Files.deleteIfExists(temporaryArchive);
    Files.write(temporaryList, classes);
    Files.move(
        temporaryList, archive.getPathWithSuffix(ClassArchive.USED_LIST_SUFFIX), ATOMIC_MOVE);
    Files.write(temporaryList, selectArchivableClasses(classes));
    String commonArguments =
        ArgumentFile.write(
            argumentFile, List.of("-XX:SharedArchiveFile=" + temporaryArchive, "-cp", libraries));
    if (runJava(commonArguments, "-Xshare:dump", "-XX:SharedClassListFile=" + temporaryList)
        && runJava(commonArguments, "-Xshare:on", "-version")) {
      Files.move(
          temporaryList, archive.getPathWithSuffix(ClassArchive.ARCHIVED_LIST_SUFFIX), ATOMIC_MOVE);
      temporaryArchive.toFile().setWritable(true);
      new JarTimestampPatcher(jars).appendTrailer(temporaryArchive.toFile());
      File[] previousArchives = archive.listArchiveFiles();
      Path completed =
          Files.move(
              temporaryArchive, archive.getChecksummedPath(temporaryArchive.toFile()), ATOMIC_MOVE);
      for (File previous : previousArchives) {
        if (!previous.equals(completed.toFile())) {
          previous.delete();
        }
      }
      Files.deleteIfExists(archive.getPathWithSuffix(ClassArchive.FAILURE_MARKER_SUFFIX));
    } else {
      Files.writeString(archive.getPathWithSuffix(ClassArchive.FAILURE_MARKER_SUFFIX), "");
    }
    for (Path temporaryFile : List.of(temporaryList, temporaryArchive, argumentFile)) {
      Files.deleteIfExists(temporaryFile);
    }
  }

  /**
   * Selects the classes of the JDK and the libraries. The JVM can crash on generated method handles
   * and on the classes of multi-release jars, so those are excluded.
   */
  private List<String> selectArchivableClasses(Set<String> lines) throws IOException {
    Set<String> jarEntries = new HashSet<>();
    Set<String> multiReleaseEntries = new HashSet<>();
    for (String jar : libraries.split(File.pathSeparator, -1)) {
      for (String file : PartitionedClassPath.listJarEntries(new File(jar))) {
        if (file.startsWith(MULTI_RELEASE_PREFIX)) {
          multiReleaseEntries.add(
              file.substring(file.indexOf('/', MULTI_RELEASE_PREFIX.length()) + 1));
        } else {
          jarEntries.add(file);
        }
      }
    }
    List<String> selected = new ArrayList<>();
    for (String line : lines) {
      String file = (line.startsWith("@") ? line.split(" ", 3)[1] : line) + ".class";
      boolean available =
          jarEntries.contains(file)
              || ClassLoader.getPlatformClassLoader().getResource(file) != null;
      if (available && !multiReleaseEntries.contains(file) && !file.contains("$Species_")) {
        selected.add(line);
      }
    }
    return selected;
  }

  /** Returns whether the JVM exited with status 0. */
  private boolean runJava(String... arguments) throws IOException, InterruptedException {
    Process process =
        createLowPriorityJavaProcessBuilder(javaExecutable, archive.directory(), List.of(arguments))
            .start();
    if (!process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new IOException("java did not exit within " + TIMEOUT_MINUTES + " minutes.");
    }
    return process.exitValue() == 0;
  }

  private static ProcessBuilder createLowPriorityJavaProcessBuilder(
      String javaExecutable, Path directory, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("nice", "-n", "19"));
    command.add(javaExecutable);
    // Only G1 archives the JDK's start-up objects.
    command.addAll(List.of("-Xmx1g", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:+SuppressFatalErrorMessage", "-XX:-CreateCoredumpOnCrash"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
    for (String name : JavaCommand.OPTION_VARIABLES) {
      builder.environment().remove(name);
    }
    return builder;
  }
}
