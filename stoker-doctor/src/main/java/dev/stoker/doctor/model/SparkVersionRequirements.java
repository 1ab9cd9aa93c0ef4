package dev.stoker.doctor.model;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Java, Python and Scala versions that one Spark feature release supports.
 *
 * @param featureVersion such as {@code 3.5}
 * @param minPythonMinorVersion 9 for Python 3.9
 * @param scalaBinaryVersions the default version first
 */
public record SparkVersionRequirements(
    String featureVersion,
    int minJavaVersion,
    int maxJavaVersion,
    int minPythonMinorVersion,
    List<String> scalaBinaryVersions) {
  private static final Pattern FEATURE_VERSION = Pattern.compile("(\\d+\\.\\d+)(?:\\D.*)?");
  private static final List<SparkVersionRequirements> RELEASES =
      List.of(
          new SparkVersionRequirements("3.0", 8, 11, 6, List.of("2.12")),
          new SparkVersionRequirements("3.1", 8, 11, 6, List.of("2.12")),
          new SparkVersionRequirements("3.2", 8, 11, 6, List.of("2.12", "2.13")),
          new SparkVersionRequirements("3.3", 8, 17, 7, List.of("2.12", "2.13")),
          new SparkVersionRequirements("3.4", 8, 17, 7, List.of("2.12", "2.13")),
          new SparkVersionRequirements("3.5", 8, 17, 8, List.of("2.12", "2.13")),
          new SparkVersionRequirements("4.0", 17, 21, 9, List.of("2.13")),
          new SparkVersionRequirements("4.1", 17, 21, 10, List.of("2.13")),
          new SparkVersionRequirements("4.2", 17, 25, 10, List.of("2.13")),
          new SparkVersionRequirements("4.3", 17, 25, 11, List.of("2.13")));

  public static Optional<SparkVersionRequirements> findForVersion(String sparkVersion) {
    Matcher version = FEATURE_VERSION.matcher(sparkVersion);
    return RELEASES.stream()
        .filter(release -> version.matches() && release.featureVersion.equals(version.group(1)))
        .findFirst();
  }

  public boolean supportsJava(int javaVersion) {
    return javaVersion >= minJavaVersion && javaVersion <= maxJavaVersion;
  }
}
