import dev.stoker.cli.RunConfiguration;
import dev.stoker.cli.SuiteRunComparator;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.TempDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "benchmarks/suites/run",
    customSynopsis = "benchmarks/suites/run [OPTIONS] [-- COMMAND...]",
    description = "Runs Stoker's own suites, or COMMAND in this directory, once per variant.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
  enum Suite {
    one,
    pytest,
    connect,
    junit,
    scalatest,
    heavy
  }

  enum Variant {
    stock,
    peer,
    expert,
    stoker,
    cold,
    warm
  }

  private static final Path BENCHMARK_DIRECTORY =
      Path.of(System.getProperty("benchmark.directory"));
  private static final Path TARGET_DIRECTORY = BENCHMARK_DIRECTORY.resolve("target");
  private static final String PYSPARK = "4.1.4";
  private static final List<String> DELTA = List.of("delta-spark_4.1_2.13", "delta-storage");
  private static final String EXPERT_JVM =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m";

  @Option(
      names = {"-s", "--suites"},
      split = ",",
      description = "${COMPLETION-CANDIDATES}")
  List<Suite> suites = List.of(Suite.values());

  @Option(
      names = {"-v", "--variants"},
      split = ",",
      description = "${COMPLETION-CANDIDATES}. cold has no class archive, warm a kept JVM.")
  List<Variant> variants = List.of(Variant.stock, Variant.peer, Variant.expert, Variant.stoker);

  @Option(names = "--rounds", description = "Runs of each variant; the median is shown.")
  int iterations = 1;

  @Option(names = "--only", description = "Selects tests: pytest's -k, or part of a class's name.")
  String testFilter = "";

  @Option(names = "--prepare", description = "Only fetches, compiles and builds class archives.")
  boolean prepareOnly;

  @Option(names = "--prepared", description = "Skips what --prepare does.")
  boolean prepared;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for Stoker's runs.")
  Map<String, String> settings = new HashMap<>();

  @Parameters(hidden = true)
  List<String> command = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).setExpandAtFiles(false).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (!command.isEmpty()) {
      if (!isPytest(command) && variants.contains(Variant.peer)) {
        System.out.println("No peer: spark-testing-base cannot be added to a suite from outside.");
        variants = variants.stream().filter(variant -> variant != Variant.peer).toList();
      }
      return measureSuite(String.join(" ", command), Path.of("").toAbsolutePath(), command) ? 0 : 1;
    }
    boolean haveSameOutcomes = true;
    for (Suite suite : suites) {
      boolean isJvmSuite = suite == Suite.junit || suite == Suite.scalatest;
      Path directory = BENCHMARK_DIRECTORY.resolve(isJvmSuite ? "jvm" : "python");
      haveSameOutcomes &=
          measureSuite(
              suite.name(),
              directory,
              isJvmSuite ? prepareMavenCommand(suite, directory) : preparePytestCommand(suite));
    }
    return haveSameOutcomes ? 0 : 1;
  }

  /** Returns whether every test has the same outcome under Stoker as on stock. */
  private boolean measureSuite(String title, Path directory, List<String> command)
      throws Exception {
    System.out.println("\n== " + title);
    Path logDirectory =
        TARGET_DIRECTORY.resolve("logs").resolve(this.command.isEmpty() ? title : "command");
    if (!prepared && variants.contains(Variant.peer) && isPytest(command)) {
      fetchPytestSpark();
    }
    if (!prepared && variants.contains(Variant.stoker)) {
      runConfiguration(
          new SuiteRunComparator(directory, logDirectory, System.err),
          createConfiguration(Variant.stoker, command).withName("warm-up"));
    }
    if (prepareOnly) {
      return true;
    }
    SuiteRunComparator comparison = new SuiteRunComparator(directory, logDirectory, System.err);
    // A kept JVM exits when its cache directory is deleted.
    try (TempDirectory warmCache = new TempDirectory(TempDirectory.getSystemTempDirectory())) {
      if (variants.contains(Variant.warm)) {
        runConfiguration(
            new SuiteRunComparator(directory, logDirectory, System.err),
            withCache(createConfiguration(Variant.warm, command), warmCache).withName("warm-up"));
      }
      for (int iteration = 0; iteration < iterations; iteration++) {
        for (Variant variant : variants) {
          try (TempDirectory cache = new TempDirectory(TempDirectory.getSystemTempDirectory())) {
            RunConfiguration configuration = createConfiguration(variant, command);
            runConfiguration(
                comparison,
                switch (variant) {
                  case cold -> withCache(configuration, cache);
                  case warm -> withCache(configuration, warmCache);
                  default -> configuration;
                });
          }
        }
      }
    }
    System.out.print(
        comparison.formatTimeAndMemoryTable(
            (variants.contains(Variant.stoker) ? Variant.stoker : variants.get(0)).name()));
    comparison
        .findTestsWithDifferingOutcomes()
        .forEach((test, outcomes) -> System.out.println(test + ": " + outcomes));
    return !variants.contains(Variant.stock)
        || Stream.of(Variant.stoker, Variant.cold, Variant.warm)
            .filter(variants::contains)
            .allMatch(variant -> comparison.haveSameOutcomes("stock", variant.name()));
  }

  private static RunConfiguration withCache(RunConfiguration configuration, TempDirectory cache) {
    configuration.environment().put("XDG_CACHE_HOME", cache.path().toString());
    return configuration;
  }

  private static void runConfiguration(
      SuiteRunComparator comparison, RunConfiguration configuration) throws Exception {
    comparison.runEachConfigurationOnce(List.of(configuration));
    comparison.throwIfRunReportedNoTests(configuration.name());
    // A class archive is built after the run has ended, and must not slow the next one.
    while (ProcessHandle.allProcesses().anyMatch(Benchmark::isArchiveBuilder)) {
      Thread.sleep(200);
    }
  }

  private static boolean isArchiveBuilder(ProcessHandle process) {
    String line = process.info().commandLine().orElse("");
    String checkout = BENCHMARK_DIRECTORY.getParent().getParent().toString();
    return line.contains(".ClassArchiveBuilder ") && line.contains(checkout + "/");
  }

  private RunConfiguration createConfiguration(Variant variant, List<String> command)
      throws IOException {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    if (command.get(0).matches(".*/python[\\d.]*")) {
      environment.putIfAbsent("PYSPARK_PYTHON", command.get(0));
    }
    RunConfiguration stock =
        RunConfiguration.forStock(command, environment).withName(variant.name());
    return switch (variant) {
      case stock -> stock;
      case stoker, cold, warm ->
          RunConfiguration.forStoker(command, environment, createSettings(variant))
              .withName(variant.name());
      case peer ->
          withPlugin(stock, "benchmark_peer")
              .withAppendedVariable(
                  "PYTHONPATH",
                  File.pathSeparator,
                  TARGET_DIRECTORY.resolve("pytest-spark").toString())
              .withAppendedVariable("BENCHMARK_PEER", "", "true");
      case expert ->
          withPlugin(stock, "benchmark_expert")
              .withAppendedVariable(
                  "JAVA_TOOL_OPTIONS", " ", EXPERT_JVM + " " + readExpertProperties());
    };
  }

  private Settings createSettings(Variant variant) {
    Settings given = Settings.DEFAULTS.withOverrides(settings);
    return variant == Variant.warm
        ? given.withOverrides(Map.of(Setting.KEEP_WARM.key(), "true"))
        : given;
  }

  private static RunConfiguration withPlugin(RunConfiguration configuration, String module) {
    return configuration
        .withAppendedVariable(
            "PYTHONPATH", File.pathSeparator, BENCHMARK_DIRECTORY.resolve("variants").toString())
        .withAppendedVariable("PYTEST_PLUGINS", ",", module);
  }

  private static String readExpertProperties() throws IOException {
    return Files.readAllLines(BENCHMARK_DIRECTORY.resolve("variants/expert.properties")).stream()
        .map(line -> "-D" + line)
        .collect(Collectors.joining(" "));
  }

  private List<String> preparePytestCommand(Suite suite) throws Exception {
    for (String jar : suite == Suite.pytest && !prepared ? DELTA : List.<String>of()) {
      String artifact = "-Dartifact=io.delta:" + jar + ":4.1.0";
      String copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";
      runCommand(
          BENCHMARK_DIRECTORY,
          "mvn",
          "-B",
          "-q",
          copy,
          artifact,
          "-DoutputDirectory=" + TARGET_DIRECTORY + "/delta");
    }
    if (suite == Suite.connect) {
      return prepareConnectCommand();
    }
    return createPytestCommand(testFilter, suite == Suite.pytest ? "varied" : suite.name());
  }

  private static List<String> createPytestCommand(String filter, String testPath) throws Exception {
    String python = getPythonExecutable(PYSPARK);
    return List.of(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", filter, testPath);
  }

  /** The pytest suite on a local Connect server, which has no RDDs and no Delta commands. */
  private List<String> prepareConnectCommand() throws Exception {
    Path runnersPython = Path.of(getPythonExecutable("runners"));
    String sitePackages =
        runCommand(
            BENCHMARK_DIRECTORY,
            runnersPython.toString(),
            "-c",
            "import site; print(site.getsitepackages()[0])");
    String script =
        "export SPARK_REMOTE='local[2]' PYSPARK_PYTHON=$1 PYTHONPATH=$PYTHONPATH:$0; exec \"$@\"";
    String filter = testFilter.isEmpty() ? "not rdd" : "not rdd and (" + testFilter + ")";
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, sitePackages));
    command.addAll(createPytestCommand(filter, "varied"));
    command.addAll(List.of("-m", "not delta"));
    return command;
  }

  /** Compiled beforehand, so that only Maven's start and the tests are timed. */
  private List<String> prepareMavenCommand(Suite suite, Path directory) throws Exception {
    String goal = suite == Suite.junit ? "surefire:test" : "scalatest:test";
    if (!prepared) {
      runCommand(directory, "mvn", "-B", "-q", "test-compile");
      if (variants.contains(Variant.peer)) {
        runCommand(directory, "mvn", "-B", "-q", "test-compile", "-Denv.BENCHMARK_PEER=true");
      }
    }
    String filterOption = suite == Suite.junit ? "-Dtest=*%s*Test" : "-Dsuffixes=.*%s.*Suite";
    return List.of("mvn", "-B", "-q", goal, filterOption.formatted(testFilter));
  }

  private static void fetchPytestSpark() throws Exception {
    Path target = TARGET_DIRECTORY.resolve("pytest-spark");
    if (!Files.exists(target)) {
      String[] install = {"-m", "pip", "install", "-q", "--no-deps", "--target", target.toString()};
      Stream<String> packages = Stream.of("pytest-spark==0.8.0", "findspark==2.0.1");
      Stream<String> pip =
          Stream.concat(Stream.of(getPythonExecutable(PYSPARK)), Stream.of(install));
      runCommand(BENCHMARK_DIRECTORY, Stream.concat(pip, packages).toArray(String[]::new));
    }
  }

  private static boolean isPytest(List<String> command) {
    return command.stream().anyMatch(argument -> argument.endsWith("pytest"));
  }

  private static String getPythonExecutable(String environmentName) throws Exception {
    return runCommand(
        BENCHMARK_DIRECTORY,
        BENCHMARK_DIRECTORY.resolve("../../scripts/python-env").toString(),
        environmentName);
  }

  private static String runCommand(Path directory, String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes()).strip();
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed:\n" + output);
    }
    return output;
  }
}
