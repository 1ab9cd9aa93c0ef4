package dev.stoker.cli;

import dev.stoker.core.BuildTool;
import dev.stoker.core.CacheDirectory;
import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.TempDirectory;
import dev.stoker.doctor.TestJvmSummary;
import dev.stoker.report.MergedRunJournals;
import dev.stoker.report.ReportPublisher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A run that a Maven or Gradle plugin holds in the build tool's own JVM. */
public final class BuildPluginRun {
  /**
   * @param text for the build's log; empty if the build ran no Spark test
   */
  public record Result(String text, boolean failsBuild) {}

  private static final List<String> JAR_NAMES = List.of("stoker-agent", "stoker-spark");

  private final Path jarDirectory;
  private final TempDirectory tempDirectory;
  private final RunDirectory run;
  private final @Nullable JunitXmlCollector junitXml;

  private BuildPluginRun(
      Class<?> pluginClass, Map<String, String> values, RunDirectory.BuildInfo build)
      throws IOException {
    Map<String, String> resolvedValues = new HashMap<>();
    values.forEach((name, value) -> resolvedValues.put(Setting.PREFIX + name, value));
    // A build daemon's working directory is not the project's.
    for (Setting path : List.of(Setting.BASELINE, Setting.REPORT_DIR, Setting.CACHE_DIR)) {
      resolvedValues.computeIfPresent(
          path.key(),
          (key, value) -> value.isEmpty() ? value : build.root().resolve(value).toString());
    }
    resolvedValues.putIfAbsent(
        Setting.REPORT_DIR.key(),
        MergedRunJournals.resolveReportDirectory(Settings.DEFAULTS, build.root()).toString());
    Settings settings = SettingOptions.validate(resolvedValues);
    RunnerOptionValidator.validate(settings, build.tool() == BuildTool.MAVEN ? "mvn" : "gradle");
    jarDirectory = extractJars(pluginClass, settings);
    // Gradle has a run for each task, so the XML of other tasks is not this run's.
    junitXml =
        build.tool() == BuildTool.MAVEN
            ? new JunitXmlCollector(build.root(), List.of(), List.of())
            : null;
    tempDirectory = new TempDirectory(TempDirectory.getSystemTempDirectory());
    run = RunDirectory.create(tempDirectory.path(), settings, build);
  }

  /**
   * False under {@code stoker run}, which has a run already, or if {@code settings} disable Stoker.
   */
  public static boolean isNeeded(Map<String, String> settings) {
    return System.getenv("STOKER_RUN") == null
        && !"false".equalsIgnoreCase(settings.get("enabled"));
  }

  /** Returns the entries of {@code properties} that are settings, without their prefix. */
  public static Map<String, String> selectSettings(Map<?, ?> properties) {
    Map<String, String> settings = new HashMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.toString().startsWith(Setting.PREFIX)) {
            settings.put(key.toString().substring(Setting.PREFIX.length()), value.toString());
          }
        });
    return settings;
  }

  /**
   * @param pluginClass has the agent's jars as resources
   * @param settings by name, without {@code spark.stoker.}
   * @param arguments of the command line, which determine the number of forks
   */
  public static BuildPluginRun beginForMaven(
      Class<?> pluginClass, Map<String, String> settings, Path root, List<String> arguments)
      throws IOException {
    TestJvmSummary jvms =
        TestJvmSummary.detect(root, Stream.concat(Stream.of("mvn"), arguments.stream()).toList());
    return new BuildPluginRun(
        pluginClass,
        settings,
        new RunDirectory.BuildInfo(root, BuildTool.MAVEN, jvms.jvmCount(), jvms.isHeapSet()));
  }

  /** Like {@link #beginForMaven}, for one test task. */
  public static BuildPluginRun beginForGradle(
      Class<?> pluginClass,
      Map<String, String> settings,
      Path root,
      int forkCount,
      boolean isHeapSet)
      throws IOException {
    return new BuildPluginRun(
        pluginClass,
        settings,
        new RunDirectory.BuildInfo(root, BuildTool.GRADLE, forkCount, isHeapSet));
  }

  /** Returns the test JVM's {@code JAVA_TOOL_OPTIONS}, which keeps {@code userOptions}. */
  public String appendAgentOption(String userOptions) {
    Map<String, String> environment = new HashMap<>(Map.of("JAVA_TOOL_OPTIONS", userOptions));
    AgentEnvironmentConfigurer.addAgentOption(environment, jarDirectory, run);
    return environment.getOrDefault("JAVA_TOOL_OPTIONS", "");
  }

  /** Merges the forks' journals into the report, and deletes the run's directory. */
  public Result finish() throws IOException {
    try (tempDirectory) {
      List<Path> xmlFiles = junitXml == null ? List.of() : junitXml.collectWrittenFiles();
      boolean hasUnseenTests =
          UntrackedModuleFinder.hasTestReport(xmlFiles) && run.readSparklessTests().isEmpty();
      if (run.listJournals().isEmpty()
          && !hasUnseenTests
          && !Files.exists(run.getOldJavaMarker())) {
        return new Result("", false);
      }
      Path root = run.getBuildInfo().root();
      MergedRunJournals result =
          new MergedRunJournals(
              run,
              false,
              "the tests did not run in a forked JVM. Remove forkCount=0 or forkMode=never.");
      UntrackedModuleFinder.markUntrackedModules(result, root, xmlFiles);
      ReportPublisher.Outcome outcome = result.publish(root);
      return new Result(outcome.text(), outcome.failsRun());
    } finally {
      TempDirectory.deleteAbandoned(TempDirectory.getSystemTempDirectory());
    }
  }

  /** The directory is named by the jars' contents, since a class archive requires stable paths. */
  private static Path extractJars(Class<?> pluginClass, Settings settings) throws IOException {
    Map<String, byte[]> contentsByName = new LinkedHashMap<>();
    CRC32 checksum = new CRC32();
    for (String name : JAR_NAMES) {
      String resource = name + "-" + ClasspathResourceReader.getVersion() + ".jar";
      try (InputStream input =
          Objects.requireNonNull(pluginClass.getResourceAsStream(resource), resource)) {
        byte[] contents = input.readAllBytes();
        checksum.update(contents);
        contentsByName.put(name + ".jar", contents);
      }
    }
    Path directory =
        CacheDirectory.createSubdirectory(
            settings, "jars-" + Long.toHexString(checksum.getValue()));
    for (Map.Entry<String, byte[]> jar : contentsByName.entrySet()) {
      if (!Files.exists(directory.resolve(jar.getKey()))) {
        Path temporaryFile =
            Files.write(Files.createTempFile(directory, null, null), jar.getValue());
        Files.move(temporaryFile, directory.resolve(jar.getKey()), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return directory;
  }
}
