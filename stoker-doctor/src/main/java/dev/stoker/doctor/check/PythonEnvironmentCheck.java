package dev.stoker.doctor.check;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.SparkVersionRequirements;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.TomlDocument;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks that PySpark, the driver's Python, the workers' Python and {@code SPARK_HOME} have
 * compatible versions. Versions come from file names; no interpreter is started.
 */
public final class PythonEnvironmentCheck {
  private static final Pattern PYSPARK_METADATA_PATH =
      Pattern.compile(
          ".*/python3\\.(\\d{1,3})/[\\w-]+/pyspark-(\\d[\\w.]*?)(?:-py.*|\\.\\w+-info)");
  private static final Pattern PINNED_REQUIREMENT =
      Pattern.compile(
          "\\bpyspark(?:\\[[^]\\n]*])?\\s*(?:[=~]=|=\\s*\"[~^]?)\\s*(\\d+\\.\\d+[\\w.]*)");

  /** The value of a {@code pyspark} key in a Poetry or Pipenv dependency table. */
  private static final Pattern PINNED_CONSTRAINT =
      Pattern.compile("^[~^]?\\s*(\\d+\\.\\d+[\\w.]*)");

  private static final Pattern PYTHON_EXECUTABLE = Pattern.compile("python3\\.(\\d{1,3})");

  /**
   * @param prefix the environment's root directory, as in {@code sys.prefix}
   */
  private record PySparkInstallation(Path prefix, int pythonMinorVersion, String sparkVersion) {}

  private final ProjectFileReader project;
  private final HostEnvironment host;
  private final Optional<PySparkInstallation> installation;

  public PythonEnvironmentCheck(ProjectFileReader project, HostEnvironment host) {
    this.project = project;
    this.host = host;
    this.installation =
        Stream.of(
                host.readEnvironmentVariables("VIRTUAL_ENV").stream().map(TextSpan::getText),
                Stream.of(".venv", "venv"),
                findOnPath("python3").map(python -> python.resolveSibling("..").toString()))
            .flatMap(prefixes -> prefixes)
            .flatMap(
                prefix -> findPySparkInstallations(project.directory().resolve(prefix).normalize()))
            .findFirst();
  }

  private static Stream<PySparkInstallation> findPySparkInstallations(Path prefix) {
    return ProjectFileReader.expandGlob(prefix, "lib/python3.*/*-packages/pyspark-*-info").stream()
        .map(path -> PYSPARK_METADATA_PATH.matcher(path.toString()))
        .filter(Matcher::matches)
        .map(
            match ->
                new PySparkInstallation(prefix, Integer.parseInt(match.group(1)), match.group(2)));
  }

  /** Returns the installed PySpark version, or else the version that the project pins. */
  public Optional<TextSpan> findSparkVersion() {
    return installation
        .map(pyspark -> TextSpan.ofNonFileText(pyspark.prefix.toString(), pyspark.sparkVersion))
        .or(
            () ->
                project.readMatchingFiles(PythonEnvironmentCheck::isRequirementsFile).stream()
                    .flatMap(file -> findPinnedPySparkVersions(file).stream())
                    .reduce((earlier, later) -> later));
  }

  private static boolean isRequirementsFile(String path) {
    return path.matches("[^/]*requirements[^/]*\\.txt|pyproject\\.toml|setup\\.(py|cfg)|Pipfile");
  }

  private static List<TextSpan> findPinnedPySparkVersions(TextSpan file) {
    if (!file.source().name().matches("pyproject\\.toml|Pipfile")) {
      return file.findCaptures(PINNED_REQUIREMENT);
    }
    return new TomlDocument(file)
        .findAllStrings().stream()
            .flatMap(
                entry ->
                    entry
                        .value()
                        .findCaptures(
                            entry.key().matches("(.*\\.)?pyspark")
                                ? PINNED_CONSTRAINT
                                : PINNED_REQUIREMENT)
                        .stream())
            .toList();
  }

  /** Returns one line with the Python version that was checked. */
  public String formatSummary() {
    return installation
        .map(pyspark -> "Checked PySpark against Python 3." + pyspark.pythonMinorVersion + ".")
        .orElse("Found no Python with PySpark. Activate its environment to check it.");
  }

  public List<Finding> checkVersions() {
    List<Finding> findings = new ArrayList<>();
    installation.flatMap(PythonEnvironmentCheck::checkMinPythonVersion).ifPresent(findings::add);
    installation.flatMap(this::checkWorkerPythonMatchesDriver).ifPresent(findings::add);
    installation.flatMap(this::checkSparkHomeMatchesPySpark).ifPresent(findings::add);
    return findings;
  }

  private static Optional<Finding> checkMinPythonVersion(PySparkInstallation pyspark) {
    return SparkVersionRequirements.findForVersion(pyspark.sparkVersion)
        .map(SparkVersionRequirements::minPythonMinorVersion)
        .filter(minVersion -> pyspark.pythonMinorVersion < minVersion)
        .map(
            minVersion ->
                buildMismatchFinding(
                    "python",
                    "PySpark %s needs Python 3.%d or later, and %s has 3.%d."
                        .formatted(
                            pyspark.sparkVersion,
                            minVersion,
                            pyspark.prefix,
                            pyspark.pythonMinorVersion),
                    "Recreate the environment, and reinstall its packages:\npython3.%d -m venv .venv"
                        .formatted(minVersion)));
  }

  private Optional<Finding> checkWorkerPythonMatchesDriver(PySparkInstallation driver) {
    return host.readEnvironmentVariables("PYSPARK_PYTHON").stream()
        .map(TextSpan::getText)
        .flatMap(
            name ->
                name.contains("/")
                    ? Stream.of(project.directory().resolve(name))
                    : findOnPath(name))
        .findFirst()
        .flatMap(PythonEnvironmentCheck::resolvePythonMinorVersion)
        .filter(workerVersion -> workerVersion != driver.pythonMinorVersion)
        .map(
            workerVersion ->
                buildMismatchFinding(
                    "workers",
                    "PYSPARK_PYTHON selects Python 3.%d for UDFs, and the tests run on Python 3.%d."
                        .formatted(workerVersion, driver.pythonMinorVersion),
                    FixFormatter.formatExport("PYSPARK_PYTHON", driver.prefix + "/bin/python3")));
  }

  private static Optional<Integer> resolvePythonMinorVersion(Path executable) {
    try {
      Matcher name =
          PYTHON_EXECUTABLE.matcher(String.valueOf(executable.toRealPath().getFileName()));
      return name.matches() ? Optional.of(Integer.parseInt(name.group(1))) : Optional.empty();
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  private Optional<Finding> checkSparkHomeMatchesPySpark(PySparkInstallation pyspark) {
    Optional<SparkVersionRequirements> expectedRelease =
        SparkVersionRequirements.findForVersion(pyspark.sparkVersion);
    return host.readEnvironmentVariables("SPARK_HOME").stream()
        .flatMap(
            home ->
                ProjectFileReader.expandGlob(Path.of(home.getText()), "jars/spark-core_*.jar")
                    .stream())
        .map(jar -> String.valueOf(jar.getFileName()).replaceAll("^spark-core_[^-]*-|\\.jar$", ""))
        .filter(
            version -> !SparkVersionRequirements.findForVersion(version).equals(expectedRelease))
        .findFirst()
        .map(
            version ->
                buildMismatchFinding(
                    "spark-home",
                    "SPARK_HOME contains Spark %s, and the installed PySpark is %s."
                        .formatted(version, pyspark.sparkVersion),
                    FixFormatter.formatShellCommand("unset SPARK_HOME")));
  }

  private Stream<Path> findOnPath(String executableName) {
    return Stream.of(host.variables().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(directory -> Path.of(directory, executableName).toAbsolutePath())
        .filter(Files::isExecutable)
        .limit(1);
  }

  private static Finding buildMismatchFinding(String identity, String message, String fix) {
    return Finding.of(KindIds.VERSION_MISMATCH, message).identity(identity).fix(fix).build();
  }
}
