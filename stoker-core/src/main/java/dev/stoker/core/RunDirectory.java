package dev.stoker.core;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** The private directory through which the processes of one run share settings and journals. */
public final class RunDirectory {
  /** The system property that names the directory in a JVM with the agent. */
  public static final String PATH_PROPERTY = "stoker.run";

  /** A system property that is set once the JVM has started a Spark context. */
  public static final String SPARK_STARTED = "stoker.sparkStarted";

  /** System properties of a JVM whose heap Stoker chose: the reason, and stock's heap size. */
  public static final String HEAP_REASON = "stoker.heap.reason";

  public static final String STOCK_HEAP = "stoker.heap.stock";

  /** A system property of a JVM whose thread stacks Stoker enlarged: stock's size in bytes. */
  public static final String STOCK_STACK = "stoker.stack.stock";

  /** A system property of a JVM that could have started from a class archive: whether it did. */
  public static final String ARCHIVE_USED = "stoker.archive.used";

  private static final String SPARKLESS_SUFFIX = ".tests";

  private final Path path;

  /** Written by the pytest plugin. */
  private final Properties pluginProperties;

  /** Written by {@code stoker run}. It takes precedence. */
  private final Properties commandProperties;

  public RunDirectory(Path path) {
    this.path = path;
    this.pluginProperties = loadProperties(path.resolve("plugin.properties"));
    this.commandProperties = loadProperties(path.resolve("command.properties"));
  }

  /** What {@code stoker run} knows of the build before it starts it. */
  public record BuildInfo(Path root, BuildTool tool, int workers, boolean setsHeap) {}

  public static RunDirectory create(Path path, Settings settings, BuildInfo build)
      throws IOException {
    Properties properties = new Properties();
    properties.putAll(settings.getExplicitValues());
    properties.put("root", build.root().toString());
    properties.put("tool", build.tool().toString());
    properties.put("workers", String.valueOf(build.workers()));
    properties.put("setsHeap", String.valueOf(build.setsHeap()));
    try (Writer out = Files.newBufferedWriter(path.resolve("command.properties"))) {
      properties.store(out, null);
    }
    return new RunDirectory(path);
  }

  /** The run that this JVM is part of. A build daemon can outlive it. */
  public static Optional<RunDirectory> findCurrent() {
    String name = System.getProperty(PATH_PROPERTY, "");
    boolean live = !name.isEmpty() && Files.isDirectory(Path.of(name));
    return live ? Optional.of(new RunDirectory(Path.of(name))) : Optional.empty();
  }

  /**
   * The settings known outside a Spark context. Unknown keys are rejected when a context starts.
   */
  public static Settings resolveJvmSettings() {
    Settings properties = Settings.DEFAULTS.withOverrides(System.getProperties(), error -> {});
    return findCurrent().map(run -> run.overrideWithRunSettings(properties)).orElse(properties);
  }

  /** Returns {@code settings} overridden by this run's own. */
  public Settings overrideWithRunSettings(Settings settings) {
    return settings.withOverrides(pluginProperties).withOverrides(commandProperties);
  }

  public BuildInfo getBuildInfo() {
    return new BuildInfo(
        Path.of(getBuildProperty("root", "")).toAbsolutePath(),
        BuildTool.valueOf(getBuildProperty("tool", "unknown").toUpperCase(Locale.ROOT)),
        Integer.parseInt(getBuildProperty("workers", "1")),
        Boolean.parseBoolean(getBuildProperty("setsHeap", "false")));
  }

  /** Whether a Python process of this run has loaded Stoker. */
  public boolean hasPythonClient() {
    return !pluginProperties.isEmpty();
  }

  /** How many test JVMs run at once. */
  public int getWorkerCount(Settings settings) {
    int configured = (int) settings.getLong(Setting.WORKERS);
    return configured > 0 ? configured : getBuildInfo().workers();
  }

  public Path path() {
    return path;
  }

  /** The marker file of a JVM that outlives the run. */
  public Path getKeepAliveMarker(long pid) {
    return path.resolve(pid + ".kept");
  }

  /** The marker file of an interrupted run, which must leave no process behind. */
  public Path getInterruptMarker() {
    return path.resolve("interrupted");
  }

  public Journal openJournal() {
    return openJournal(ProcessHandle.current().pid());
  }

  public Journal openJournal(long pid) {
    return new Journal(path.resolve(pid + ".jsonl"));
  }

  /** The journals of all JVMs, oldest first. */
  public List<Journal> listJournals() throws IOException {
    return listJournals(".jsonl");
  }

  /** The journal of the tests that this process ends before it starts Spark. */
  public static Journal openSparklessTestJournal(Path runPath) {
    return new Journal(runPath.resolve(ProcessHandle.current().pid() + SPARKLESS_SUFFIX));
  }

  /** The tests that ended before their process started Spark. */
  public List<TestResult> readSparklessTests() throws IOException {
    List<TestResult> tests = new ArrayList<>();
    for (Journal journal : listJournals(SPARKLESS_SUFFIX)) {
      journal.read().forEach(entry -> tests.add(Objects.requireNonNull(entry.result)));
    }
    return tests;
  }

  /** The marker file of a run whose tests used a Spark Connect server that is not part of it. */
  public Path getRemoteServerMarker() {
    return path.resolve("remote-connect-server");
  }

  /** The marker file of a run that had a JVM older than Java 17. {@code Premain} creates it. */
  public Path getOldJavaMarker() {
    return path.resolve("java-too-old");
  }

  /** The file from which Python restores the session of JVM {@code id} after a crash. */
  public Path getSessionSnapshotFile(String id) {
    return path.resolve(id + ".session");
  }

  private List<Journal> listJournals(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> file.toString().endsWith(suffix))
          .sorted(Comparator.comparingLong(file -> file.toFile().lastModified()))
          .map(Journal::new)
          .toList();
    }
  }

  /** The plugin's value takes precedence, since it runs inside pytest. */
  private String getBuildProperty(String key, String fallback) {
    return pluginProperties.getProperty(key, commandProperties.getProperty(key, fallback));
  }

  private static Properties loadProperties(Path file) {
    Properties properties = new Properties();
    if (Files.exists(file)) {
      try (Reader in = Files.newBufferedReader(file)) {
        properties.load(in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return properties;
  }
}
