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
import dev.stoker.doctor.model.VariableExpandedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An sbt build. Tests run in sbt's JVM unless {@code fork} is true. */
final class SbtBuild implements BuildDefinition {
  private static final long LAUNCHER_DEFAULT_HEAP_BYTES = Bytes.GB;

  /** Matches the key {@code %s} in a scope that applies to tests, in slash or {@code in} syntax. */
  private static final String TEST_SCOPED_KEY =
      "(?:(?:Test|ThisBuild|Global)\\s*/\\s*(?:test\\s*/\\s*)?|(?<!/\\s{0,9}))\\b%s"
          + "(?:\\s+in\\s+\\(?(?:Test|ThisBuild|Global)(?:,\\s*test)?\\)?)?\\s*";

  private static final Pattern FORK =
      Pattern.compile(TEST_SCOPED_KEY.formatted("fork") + ":=\\s*(true|false)");
  private static final Pattern JAVA_OPTIONS =
      Pattern.compile(
          TEST_SCOPED_KEY.formatted("javaOptions")
              + "(?::|\\+\\+?)=\\s*+((?:Seq|List)\\((?:\"[^\"\\n]*+\"|[^)])*+|.*)");
  private static final Pattern JAVA_OPTIONS_ASSIGNMENT =
      Pattern.compile(TEST_SCOPED_KEY.formatted("javaOptions") + "(:=)");
  private static final Pattern FORKED_GROUP_LIMIT =
      Pattern.compile("Tags\\.limit\\(\\s*Tags\\.ForkedTestGroup\\s*,\\s*(\\d{1,4})");
  private static final Pattern SCALA_VERSION =
      Pattern.compile("\\bscalaVersion(?:\\s+in\\s+\\w+)?\\s*:=\\s*(\"[^\"\\n]*\"|[\\w.]+)");
  private static final Pattern DEPENDENCY =
      Pattern.compile(
          "\"([\\w.-]+)\"\\s*(%%?)\\s*s?\"([^\"\\n]+)\"\\s*%\\s*(s?\"[^\"\\n]*\"|[\\w.]+)");

  private final HostEnvironment host;
  private final List<TextSpan> buildFiles;
  private final List<TextSpan> launcherOptions = new ArrayList<>();
  private final BuildVariables variables = new BuildVariables();

  SbtBuild(ProjectFileReader project, ToolArguments arguments, HostEnvironment host) {
    this.host = host;
    this.buildFiles =
        project.readMatchingFiles(
            name -> name.matches("project/[^/]*\\.scala|(?!(.*/)?project/).*\\.sbt"));
    if (buildFiles.isEmpty()) {
      throw new UsageException("There is no build.sbt in " + project.directory() + ".");
    }
    variables.addVariablesDeclaredInFiles(buildFiles);
    launcherOptions.addAll(host.readEnvironmentVariables("JAVA_OPTS"));
    launcherOptions.addAll(project.readFiles(".jvmopts"));
    launcherOptions.addAll(host.readEnvironmentVariables("SBT_OPTS"));
    launcherOptions.addAll(project.readFiles(".sbtopts"));
    launcherOptions.addAll(arguments.tokens());
  }

  @Override
  public List<TestJvmConfig> findTestJvmConfigs() {
    boolean forked =
        TextSpan.findLastCapture(buildFiles, FORK)
            .filter(value -> value.getText().equals("true"))
            .isPresent();
    List<TextSpan> javaOptions =
        buildFiles.stream().flatMap(file -> file.findCaptures(JAVA_OPTIONS).stream()).toList();
    Optional<HeapSetting> launcherHeap =
        ToolArguments.tokenize(launcherOptions)
            .findLastValue("-mem", "--mem")
            .map(
                megabytes -> HeapSetting.parseSize(variables.expandReferences(megabytes), Bytes.MB))
            .or(() -> findHeapSettingInOptions(host.collectJvmOptions(launcherOptions)));
    TextSpan rootBuildFile =
        buildFiles.stream()
            .filter(file -> file.source().name().equals("build.sbt"))
            .findFirst()
            .orElse(buildFiles.get(0));
    JvmParallelism parallelism =
        TextSpan.findLastCapture(buildFiles, FORKED_GROUP_LIMIT)
            .filter(limit -> forked)
            .map(limit -> JvmParallelism.fromSetting(limit, Integer.parseInt(limit.getText())))
            .orElse(JvmParallelism.SINGLE_JVM);
    // ThisBuild applies to every subproject, unless the subproject assigns javaOptions with :=.
    String sbtScope =
        TextSpan.findLastCapture(buildFiles, JAVA_OPTIONS_ASSIGNMENT).isPresent()
            ? "Test"
            : "ThisBuild";
    return List.of(
        new TestJvmConfig(
            rootBuildFile,
            forked,
            parallelism,
            forked ? findHeapSettingInOptions(host.collectJvmOptions(javaOptions)) : launcherHeap,
            forked
                ? HeapSizeDecision.getDefaultHeapBytes(host.memoryLimit(), BuildTool.SBT)
                : LAUNCHER_DEFAULT_HEAP_BYTES,
            forked ? launcherHeap : findHeapSettingInOptions(javaOptions),
            bytes -> {
              String flag = "-Xmx" + Bytes.formatForJvm(bytes);
              String setting = sbtScope + " / javaOptions += \"" + flag + "\"";
              return forked
                  ? FixFormatter.formatAppendToFileFix(rootBuildFile.source().name(), setting)
                  : FixFormatter.formatAppendToFileFix(".jvmopts", flag);
            }));
  }

  private Optional<HeapSetting> findHeapSettingInOptions(List<TextSpan> jvmOptions) {
    return HeapSetting.findInJvmOptions(jvmOptions, variables, host);
  }

  @Override
  public List<List<LibraryDependency>> findDependenciesPerModule() {
    List<LibraryDependency> dependencies = new ArrayList<>();
    for (TextSpan file : buildFiles) {
      for (MatchResult match : file.findMatches(DEPENDENCY)) {
        VariableExpandedText artifact =
            variables.expandReferences(file.getCaptureGroupSpan(match, 3));
        VariableExpandedText version =
            variables.evaluateLiteralOrConstant(file.getCaptureGroupSpan(match, 4));
        dependencies.add(new LibraryDependency(match.group(1), artifact, Optional.of(version)));
      }
    }
    TextSpan.findLastCapture(buildFiles, SCALA_VERSION)
        .map(variables::evaluateLiteralOrConstant)
        .map(
            version ->
                new LibraryDependency(
                    "org.scala-lang",
                    new VariableExpandedText("scala-library", version.sourceSpans()),
                    Optional.of(version)))
        .ifPresent(dependencies::add);
    return List.of(dependencies);
  }
}
