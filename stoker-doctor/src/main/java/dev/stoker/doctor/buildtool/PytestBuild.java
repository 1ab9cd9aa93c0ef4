package dev.stoker.doctor.buildtool;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.memory.HeapSizeDecision;
import dev.stoker.doctor.model.BuildVariables;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.HeapSetting;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.JvmParallelism;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pytest project. Each xdist worker starts its own JVM. */
final class PytestBuild implements BuildDefinition {
  /** {@code spark.conf.set} runs after the JVM has started, so it cannot change the heap. */
  private static final Pattern RUNTIME_CONF_SET =
      Pattern.compile("\\bconf\\.set\\(\\s*[\"'][^(]*$");

  /** Captures the empty span after the builder, where a fix inserts {@code .config(...)}. */
  private static final Pattern SESSION_BUILDER =
      Pattern.compile("SparkSession[\\s\\\\]*\\.builder\\b()");

  private final ProjectFileReader project;
  private final HostEnvironment host;
  private final ToolArguments arguments;
  private final Optional<PytestConfig> config;

  PytestBuild(ProjectFileReader project, ToolArguments commandArguments, HostEnvironment host) {
    this.project = project;
    this.host = host;
    this.config = PytestConfig.read(project, commandArguments);
    this.arguments =
        config
            .map(PytestConfig::addopts)
            .orElse(ToolArguments.NONE)
            .withAppendedArguments(
                ToolArguments.tokenize(host.readEnvironmentVariables("PYTEST_ADDOPTS")))
            .withAppendedArguments(commandArguments);
  }

  @Override
  public List<TestJvmConfig> findTestJvmConfigs() {
    List<TextSpan> sources = project.readMatchingFiles(name -> name.endsWith(".py"));
    List<TextSpan> conftests = filterByPath(sources, "(.*/)?conftest\\.py");
    List<TextSpan> builders =
        conftests.stream().flatMap(file -> file.findCaptures(SESSION_BUILDER).stream()).toList();
    // The first session determines the heap. Look in fixtures, then tests, then all sources.
    List<TextSpan> firstSessionFiles =
        Stream.of(conftests, filterByPath(sources, ".*test.*"))
            .filter(files -> TextSpan.findLastCapture(files, SESSION_BUILDER).isPresent())
            .findFirst()
            .orElse(sources);
    Optional<TextSpan> buildFile =
        Stream.of(builders, config.map(PytestConfig::section).stream().toList(), conftests)
            .flatMap(List::stream)
            .findFirst();
    return List.of(
        new TestJvmConfig(
            buildFile.orElse(TextSpan.ofNonFileText("the project", "")),
            true,
            computeParallelism(),
            findHeapInEnvironmentVariable("_JAVA_OPTIONS")
                .or(() -> findDriverMemory(firstSessionFiles))
                .or(() -> findDriverMemory(conftests)),
            HeapSizeDecision.getDefaultHeapBytes(host.memoryLimit(), BuildTool.PYTEST),
            findHeapInEnvironmentVariable("JAVA_TOOL_OPTIONS"),
            bytes -> formatAddHeapFix(conftests, builders, Bytes.formatForJvm(bytes))));
  }

  private static List<TextSpan> filterByPath(List<TextSpan> files, String pathRegex) {
    return files.stream().filter(file -> file.source().name().matches(pathRegex)).toList();
  }

  private Optional<HeapSetting> findHeapInEnvironmentVariable(String variableName) {
    return HeapSetting.findInJvmOptions(
        host.readEnvironmentVariables(variableName), new BuildVariables(), host);
  }

  private Optional<HeapSetting> findDriverMemory(List<TextSpan> sources) {
    // Lowest precedence first.
    List<TextSpan> sizes = new ArrayList<>(host.readEnvironmentVariables("SPARK_DRIVER_MEMORY"));
    for (TextSpan confDirectory : host.readEnvironmentVariables("SPARK_CONF_DIR")) {
      project
          .readFile(Path.of(confDirectory.getText(), "spark-defaults.conf"))
          .map(DriverMemorySettingFinder::findInText)
          .ifPresent(sizes::addAll);
    }
    config.map(PytestConfig::driverMemoryValues).ifPresent(sizes::addAll);
    Stream.concat(sources.stream(), host.readEnvironmentVariables("PYSPARK_SUBMIT_ARGS").stream())
        .map(DriverMemorySettingFinder::findInText)
        .forEach(sizes::addAll);
    return sizes.stream()
        .filter(size -> !RUNTIME_CONF_SET.matcher(size.getBlockHeadersAndStatementPrefix()).find())
        .reduce((earlier, later) -> later)
        .map(
            size ->
                HeapSetting.parseSize(
                    readPythonModuleConstants(size).evaluateLiteralOrConstant(size), 1));
  }

  /** Returns the constants of the Python module that contains {@code span}, if it is in one. */
  private static BuildVariables readPythonModuleConstants(TextSpan span) {
    BuildVariables constants = new BuildVariables();
    if (span.source().name().endsWith(".py")) {
      constants.addVariablesDeclaredInFiles(
          List.of(span.withRange(0, span.source().rawText().length())));
    }
    return constants;
  }

  /** Unless there is exactly one builder, test order determines which one starts the JVM. */
  private static String formatAddHeapFix(
      List<TextSpan> conftests, List<TextSpan> builders, String size) {
    return builders.size() == 1
        ? FixFormatter.formatInsertion(
            builders.get(0),
            ".config(\"spark.driver.memory\", \"" + size + "\")",
            "after SparkSession.builder")
        : FixFormatter.formatAppendToFileFix(
            conftests.isEmpty() ? "conftest.py" : conftests.get(0).source().name(),
            "import os\nos.environ.setdefault(\"SPARK_DRIVER_MEMORY\", \"" + size + "\")");
  }

  private JvmParallelism computeParallelism() {
    Optional<TextSpan> requestedCount = arguments.findLastValue("-n", "--numprocesses");
    if (requestedCount.isEmpty()) {
      return JvmParallelism.SINGLE_JVM;
    }
    int autoCount =
        parseCount(
                host.readEnvironmentVariables("PYTEST_XDIST_AUTO_NUM_WORKERS").stream().findFirst())
            .orElse(host.coreCount());
    int maxCount = parseCount(arguments.findLastValue("--maxprocesses")).orElse(Integer.MAX_VALUE);
    return JvmParallelism.fromSetting(
        requestedCount.get(), Math.min(maxCount, parseCount(requestedCount).orElse(autoCount)));
  }

  private static Optional<Integer> parseCount(Optional<TextSpan> value) {
    return value
        .map(span -> span.getText().replaceAll("[\"']", ""))
        .filter(text -> text.matches("\\d{1,4}"))
        .map(Integer::parseInt);
  }
}
