package dev.stoker.agent.archive;

import dev.stoker.agent.reflect.SystemClassPath;
import dev.stoker.bridge.DiagnosticLog;
import dev.stoker.core.Bytes;
import dev.stoker.core.CacheDirectory;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs in a JVM started with {@link ClassArchiveJvmOptions}: restores its class path, preloads
 * classes, and requests a new archive at exit.
 */
public final class ClassArchiveLifecycle {
  static final String CLASS_LIST_PROPERTY = "stoker.archive.classList";
  static final String LIBRARIES_PROPERTY = "stoker.archive.libraries";
  static final String CLASS_PATH_PROPERTY = "stoker.archive.classPath";
  static final String PRELOAD_PROPERTY = "stoker.archive.preload";
  static final String CLASS_LIST_SUFFIX = ".used";

  /** Slow to initialize, and independent of Spark, so initializing them early cannot deadlock. */
  private static final List<String> CLASSES_TO_INITIALIZE =
      List.of(
          "org.apache.spark.sql.catalyst.parser.SqlBaseLexer",
          "org.apache.spark.sql.catalyst.parser.SqlBaseParser");

  private final Path classList;
  private final ClassArchive archive;

  private ClassArchiveLifecycle(Path classList) {
    String name = classList.getFileName().toString();
    this.classList = classList;
    this.archive =
        new ClassArchive(classList.resolveSibling(""), name.substring(0, name.indexOf('-')));
  }

  /** Returns null if this JVM was not started with {@link ClassArchiveJvmOptions}. */
  public static @Nullable ClassArchiveLifecycle restoreClassPathAndRegisterExitBuild(
      Path agentJar) {
    String classList = System.clearProperty(CLASS_LIST_PROPERTY);
    String libraries = System.clearProperty(LIBRARIES_PROPERTY);
    String classPath = System.clearProperty(CLASS_PATH_PROPERTY);
    if (classList == null || libraries == null) {
      return null;
    }
    // A JVM that rejects the archive shares no classes at all.
    boolean isUsed =
        classPath != null && System.getProperty("java.vm.info", "").contains("sharing");
    System.setProperty(RunDirectory.ARCHIVE_USED, String.valueOf(isUsed));
    ClassArchiveLifecycle runtime = new ClassArchiveLifecycle(Path.of(classList));
    try {
      if (classPath != null) {
        restoreClassPath(classPath);
      }
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> runtime.startArchiveBuildIfNeeded(agentJar, libraries), "stoker-archive"));
    } catch (ReflectiveOperationException | RuntimeException e) {
      DiagnosticLog.logError(Setting.ARCHIVE.key() + " could not restore the class path order", e);
      // The class path is complete but reordered, so no later run gets this archive.
      for (File archiveFile : runtime.archive.listArchiveFiles()) {
        archiveFile.delete();
      }
    }
    return runtime;
  }

  /** Loads the archive's classes in the order of their first use. It runs none of Spark's code. */
  public void preloadIfEnabled() {
    if (System.clearProperty(PRELOAD_PROPERTY) != null) {
      Thread thread = new Thread(this::loadArchivedClasses, "stoker-preload");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void loadArchivedClasses() {
    try {
      for (String line : archive.readArchivedClasses()) {
        String name = line.replace('/', '.');
        try {
          if (!line.startsWith("@")) {
            boolean initialize = CLASSES_TO_INITIALIZE.contains(name);
            Class.forName(name, initialize, ClassLoader.getSystemClassLoader());
          }
        } catch (ClassNotFoundException | LinkageError | SecurityException ignored) {
          // The suite gets the same error if it loads the class.
        }
      }
    } catch (IOException deleted) {
      // Another run has trimmed the cache.
    }
  }

  /** Restores the build's class path order, which decides between resources of one name. */
  private static void restoreClassPath(String classPath) throws ReflectiveOperationException {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    List<URL> urls = SystemClassPath.getUrls(loader);
    int launchEntryCount =
        System.getProperty("java.class.path").split(File.pathSeparator, -1).length;
    // Agents have been appended since the launch.
    SystemClassPath.replace(
        loader, classPath, urls.subList(Math.min(launchEntryCount, urls.size()), urls.size()));
    System.setProperty("java.class.path", classPath);
  }

  /** Building can take longer than the suite, so it continues after this JVM has exited. */
  private void startArchiveBuildIfNeeded(Path agentJar, String libraries) {
    try {
      // A JVM that was killed leaves its class list behind.
      CacheDirectory.evictToLimit(archive.directory(), CLASS_LIST_SUFFIX, 64 * Bytes.MB);
      if (archive.needsBuilding(archive.readUsedClasses(), ClassArchive.readClassList(classList))) {
        ClassArchiveBuilder.requestArchive(agentJar, archive, classList, libraries);
      } else {
        Files.delete(classList);
      }
    } catch (IOException | OutOfMemoryError e) {
      // The next run tries again.
    }
  }
}
