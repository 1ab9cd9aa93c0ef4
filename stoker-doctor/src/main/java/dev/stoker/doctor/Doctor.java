package dev.stoker.doctor;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.UsageException;
import dev.stoker.doctor.buildtool.BuildDefinition;
import dev.stoker.doctor.buildtool.ToolArguments;
import dev.stoker.doctor.check.ClasspathCheck;
import dev.stoker.doctor.check.HeapCheck;
import dev.stoker.doctor.check.JavaVersionCheck;
import dev.stoker.doctor.check.PythonEnvironmentCheck;
import dev.stoker.doctor.check.TestSetupCheck;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.SparkVersionRequirements;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.VariableExpandedText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks a project's build files against this machine. It runs none of the project's code. */
public final class Doctor {
  /**
   * @param notes what was checked, and what could not be checked
   */
  public record CheckResult(List<Finding> findings, List<String> notes) {}

  private final ProjectFileReader project;
  private final HostEnvironment host;
  private final Map<String, Finding> findingsByFingerprint = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private Doctor(ProjectFileReader project, HostEnvironment host) {
    this.project = project;
    this.host = host;
  }

  /**
   * @throws UsageException if {@code directory} has no build, or a build file is unreadable
   */
  public static CheckResult checkProject(Path directory) {
    return checkProject(new ProjectFileReader(directory), HostEnvironment.detectCurrent());
  }

  static CheckResult checkProject(ProjectFileReader project, HostEnvironment host) {
    if (!Files.isDirectory(project.directory())) {
      throw new UsageException(project.directory() + " is not a directory.");
    }
    List<BuildTool> tools = BuildDefinition.detectTools(project);
    if (tools.isEmpty()) {
      throw new UsageException(
          "Found no Maven, Gradle, sbt or pytest project in " + project.directory() + ".");
    }
    Doctor doctor = new Doctor(project, host);
    for (BuildTool tool : tools) {
      // A JVM project can have a pyproject.toml for scripts that do not use Spark.
      if (tool != BuildTool.PYTEST || tools.size() == 1 || doctor.usesPySpark()) {
        doctor.checkHeapAndVersions(
            tool, BuildDefinition.read(tool, project, ToolArguments.NONE, host));
      }
    }
    TestSetupCheck.scanForSessionSetupFindings(project, doctor::addFinding, doctor.notes::add);
    return new CheckResult(
        List.copyOf(doctor.findingsByFingerprint.values()), List.copyOf(doctor.notes));
  }

  private boolean usesPySpark() {
    return project.readMatchingFiles(name -> name.endsWith(".py")).stream()
        .anyMatch(file -> file.getText().contains("pyspark"));
  }

  private void checkHeapAndVersions(BuildTool tool, BuildDefinition build) {
    for (TestJvmConfig jvm : build.findTestJvmConfigs()) {
      HeapCheck heapCheck = new HeapCheck(tool, jvm, host.memoryLimit());
      heapCheck.checkHeap().ifPresent(this::addFinding);
      notes.add(heapCheck.formatSummary());
    }
    JavaVersionCheck javaCheck =
        new JavaVersionCheck(project, host, build.findJavaToolchainVersion());
    boolean foundSparkVersion =
        tool == BuildTool.PYTEST
            ? checkPythonAndJavaVersions(javaCheck)
            : checkDependencyAndJavaVersions(build, javaCheck);
    if (!foundSparkVersion) {
      notes.add("Found no Spark version for " + tool + ", so versions were not checked.");
    }
  }

  /** Returns whether any classpath has a literal Spark version. */
  private boolean checkDependencyAndJavaVersions(
      BuildDefinition build, JavaVersionCheck javaCheck) {
    boolean foundSparkVersion = false;
    for (List<LibraryDependency> dependencies : build.findDependenciesPerModule()) {
      ClasspathCheck classpathCheck = new ClasspathCheck(dependencies);
      Optional<VariableExpandedText> sparkVersion = classpathCheck.findSparkVersion();
      if (sparkVersion.isPresent()) {
        String version = sparkVersion.get().text();
        classpathCheck.checkVersions(version).forEach(this::addFinding);
        checkJavaSupportedBySpark(javaCheck, version, sparkVersion.get().getDefiningSourceSpan());
        foundSparkVersion = true;
      }
    }
    return foundSparkVersion;
  }

  /** Returns whether PySpark is installed or pinned. */
  private boolean checkPythonAndJavaVersions(JavaVersionCheck javaCheck) {
    PythonEnvironmentCheck pythonCheck = new PythonEnvironmentCheck(project, host);
    pythonCheck.checkVersions().forEach(this::addFinding);
    Optional<TextSpan> sparkVersion = pythonCheck.findSparkVersion();
    sparkVersion.ifPresent(
        version -> checkJavaSupportedBySpark(javaCheck, version.getText(), version));
    notes.add(pythonCheck.formatSummary());
    return sparkVersion.isPresent();
  }

  private void checkJavaSupportedBySpark(
      JavaVersionCheck javaCheck, String sparkVersion, TextSpan declaration) {
    Optional<SparkVersionRequirements> requirements =
        SparkVersionRequirements.findForVersion(sparkVersion);
    requirements
        .flatMap(spark -> javaCheck.checkCompatibility(spark, declaration))
        .ifPresent(this::addFinding);
    notes.add(
        requirements.isPresent()
            ? "Checked Spark "
                + sparkVersion
                + " against Java "
                + javaCheck.resolveJavaVersion()
                + "."
            : "Stoker does not know which Java version Spark " + sparkVersion + " requires.");
  }

  /** Deduplicates by fingerprint, so modules that inherit one setting share one finding. */
  private void addFinding(Finding finding) {
    findingsByFingerprint.putIfAbsent(finding.fingerprint(), finding);
  }
}
