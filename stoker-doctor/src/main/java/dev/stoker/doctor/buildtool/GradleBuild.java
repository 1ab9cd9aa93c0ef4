package dev.stoker.doctor.buildtool;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.UsageException;
import dev.stoker.core.memory.HeapSizeDecision;
import dev.stoker.doctor.model.BuildVariables;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.HeapSetting;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.JvmParallelism;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Gradle build. Groovy and Kotlin scripts are matched against common idioms, not evaluated. */
final class GradleBuild implements BuildDefinition {
  private static final String ASSIGNMENT = "[ \\t]*+(?:=|\\.set\\(|\\()?\\s*+";
  private static final Pattern MAX_HEAP_SIZE =
      Pattern.compile("\\b(?:m|setM)axHeapSize\\b" + ASSIGNMENT + "([\"'][^\"'\\n]*[\"']|[\\w.]+)");
  private static final Pattern HEAP_FLAG = Pattern.compile("((?:-Xmx|-XX:MaxHeapSize=)[^\\s\"']*)");
  private static final Pattern MAX_PARALLEL_FORKS =
      Pattern.compile("\\bmaxParallelForks[ \\t]*+=?\\s*+([^\\n;}]*[^\\s;}])");
  private static final Pattern CORE_COUNT_DIVISOR =
      Pattern.compile("availableProcessors\\(\\)\\s*(?:/\\s*|\\.(?:int)?div\\()([1-9]\\d?)");
  private static final Pattern TEST_TASK = Pattern.compile("(?:\\bt|T)est\\b");
  private static final Pattern TOOLCHAIN =
      Pattern.compile("(?:JavaLanguageVersion\\.of|jvmToolchain)\\((\\d{1,3})\\)");

  // In both notations, groups 1 to 3 are the group, the artifact and the optional version.
  private static final Pattern STRING_NOTATION =
      Pattern.compile("[\"']" + GradleVersionCatalog.COORDINATES + "[\"']");
  private static final Pattern MAP_NOTATION =
      Pattern.compile(
          "group\\s*[:=]\\s*[\"']([\\w.-]+)[\"']\\s*,\\s*name\\s*[:=]\\s*[\"']([^\"'\\n]+)[\"']"
              + "(?:\\s*,\\s*version\\s*[:=]\\s*[\"']?([^\\s,\"')]+))?");

  private final HostEnvironment host;
  private final ToolArguments arguments;
  private final List<TextSpan> scripts;
  private final Optional<GradleVersionCatalog> catalog;
  private final BuildVariables variables = new BuildVariables();

  GradleBuild(ProjectFileReader project, ToolArguments arguments, HostEnvironment host) {
    this.host = host;
    this.arguments = arguments;
    this.scripts =
        project.readMatchingFiles(name -> name.endsWith(".gradle") || name.endsWith(".gradle.kts"));
    if (scripts.isEmpty()) {
      throw new UsageException("There is no Gradle script in " + project.directory() + ".");
    }
    this.catalog = GradleVersionCatalog.read(project);
    variables.addVariablesDeclaredInFiles(project.readFiles("gradle.properties"));
    catalog.ifPresent(versions -> versions.addVersionsTo(variables));
    variables.addVariablesDeclaredInFiles(scripts);
  }

  @Override
  public List<TestJvmConfig> findTestJvmConfigs() {
    List<HeapSetting> taskHeaps = new ArrayList<>();
    // Gradle passes -Xmx512m by default, which overrides JAVA_TOOL_OPTIONS and MaxRAMPercentage.
    findCapturesInTestTasks(HEAP_FLAG)
        .forEach(flag -> findHeapSettingInOptions(List.of(flag)).ifPresent(taskHeaps::add));
    findCapturesInTestTasks(MAX_HEAP_SIZE)
        .forEach(
            size ->
                taskHeaps.add(HeapSetting.parseSize(variables.evaluateLiteralOrConstant(size), 1)));
    Optional<HeapSetting> heap =
        findHeapSettingInOptions(host.readEnvironmentVariables("_JAVA_OPTIONS"))
            .or(
                () ->
                    taskHeaps.stream()
                        .max(Comparator.comparingLong(setting -> setting.bytes().orElse(0))));

    List<TextSpan> gradleJvmOptions =
        new ArrayList<>(host.readEnvironmentVariables("JAVA_TOOL_OPTIONS", "GRADLE_OPTS"));
    variables.get("org.gradle.jvmargs").ifPresent(gradleJvmOptions::add);
    TextSpan rootScript = listProjectScripts().stream().findFirst().orElse(scripts.get(0));
    return List.of(
        new TestJvmConfig(
            rootScript,
            true,
            computeParallelism(),
            heap,
            HeapSizeDecision.getDefaultHeapBytes(host.memoryLimit(), BuildTool.GRADLE),
            findHeapSettingInOptions(gradleJvmOptions),
            bytes -> formatAddHeapFix(rootScript.source().name(), bytes)));
  }

  private Optional<HeapSetting> findHeapSettingInOptions(List<TextSpan> jvmOptions) {
    return HeapSetting.findInJvmOptions(jvmOptions, variables, host);
  }

  private String formatAddHeapFix(String scriptName, long heapBytes) {
    String tasks = scriptName.endsWith(".kts") ? "tasks.withType<Test>()" : "tasks.withType(Test)";
    String statement =
        tasks + ".configureEach { maxHeapSize = \"" + Bytes.formatForJvm(heapBytes) + "\" }";
    return FixFormatter.formatAppendToFileFix(
        scriptName,
        listProjectScripts().size() > 1 ? "allprojects { " + statement + " }" : statement);
  }

  private List<TextSpan> findCapturesInTestTasks(Pattern pattern) {
    return scripts.stream()
        .flatMap(script -> script.findCaptures(pattern).stream())
        .filter(span -> TEST_TASK.matcher(span.getBlockHeadersAndStatementPrefix()).find())
        .toList();
  }

  private List<TextSpan> listProjectScripts() {
    return scripts.stream()
        .filter(
            script ->
                script.source().name().matches("(?!buildSrc/|build-logic/)(.*/)?build\\.gradle.*"))
        .toList();
  }

  private JvmParallelism computeParallelism() {
    int maxWorkers =
        arguments
            .findLastValue("--max-workers")
            .or(() -> variables.get("org.gradle.workers.max"))
            .map(span -> span.getText().strip())
            .filter(text -> text.matches("[1-9]\\d{0,3}"))
            .map(Integer::parseInt)
            .orElse(host.coreCount());
    boolean isParallel =
        arguments.hasFlag("--parallel")
            || (!arguments.hasFlag("--no-parallel")
                && variables
                    .get("org.gradle.parallel")
                    .filter(value -> value.getText().contains("true"))
                    .isPresent());
    Optional<TextSpan> maxParallelForks = TextSpan.findLastCapture(scripts, MAX_PARALLEL_FORKS);
    int forksPerTask =
        maxParallelForks.map(span -> estimateForkCount(span.getText(), maxWorkers)).orElse(1);
    int projectCount = listProjectScripts().size();
    if (isParallel && projectCount > 1) {
      return new JvmParallelism(
          Math.min(maxWorkers, forksPerTask * projectCount),
          reducedCount ->
              FixFormatter.formatAppendToFileFix(
                  "gradle.properties", "org.gradle.workers.max=" + reducedCount));
    }
    return maxParallelForks
        .map(span -> JvmParallelism.fromSetting(span, Math.min(maxWorkers, forksPerTask)))
        .orElse(JvmParallelism.SINGLE_JVM);
  }

  /** Returns {@code maxWorkers}, the upper bound, for an expression that it cannot evaluate. */
  private int estimateForkCount(String expression, int maxWorkers) {
    if (expression.matches("\\(?\\d{1,4}\\)?")) {
      return Integer.parseInt(expression.replaceAll("[()]", ""));
    }
    Matcher divisor = CORE_COUNT_DIVISOR.matcher(expression);
    return divisor.find()
        ? Math.max(1, host.coreCount() / Integer.parseInt(divisor.group(1)))
        : maxWorkers;
  }

  @Override
  public Optional<TextSpan> findJavaToolchainVersion() {
    return TextSpan.findLastCapture(scripts, TOOLCHAIN);
  }

  @Override
  public List<List<LibraryDependency>> findDependenciesPerModule() {
    return Stream.concat(
            scripts.stream().map(this::readDependencies),
            catalog.stream().map(libraries -> libraries.readDependencies(variables)))
        .toList();
  }

  private List<LibraryDependency> readDependencies(TextSpan script) {
    List<LibraryDependency> dependencies = new ArrayList<>();
    for (Pattern notation : List.of(STRING_NOTATION, MAP_NOTATION)) {
      for (MatchResult match : script.findMatches(notation)) {
        dependencies.add(
            new LibraryDependency(
                match.group(1),
                variables.expandReferences(script.getCaptureGroupSpan(match, 2)),
                match.group(3) == null
                    ? Optional.empty()
                    : Optional.of(
                        variables.evaluateLiteralOrConstant(
                            script.getCaptureGroupSpan(match, 3)))));
      }
    }
    return dependencies;
  }
}
