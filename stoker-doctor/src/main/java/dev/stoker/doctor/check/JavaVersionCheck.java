package dev.stoker.doctor.check;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Severity;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.SparkVersionRequirements;
import dev.stoker.doctor.model.TextSpan;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that the Spark version supports the Java version that the tests would run on. */
public record JavaVersionCheck(
    ProjectFileReader project, HostEnvironment host, Optional<TextSpan> toolchainVersion) {
  private static final Pattern RELEASE_FILE_VERSION =
      Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d{1,3})");

  /** From this version on, {@code Subject.getSubject} throws, which breaks Hadoop before 3.4.3. */
  private static final int FIRST_JAVA_WITHOUT_GET_SUBJECT = 23;

  /** Returns the toolchain's version, or else that of {@code JAVA_HOME}, or else Stoker's. */
  public int resolveJavaVersion() {
    return toolchainVersion
        .map(version -> Integer.parseInt(version.getText()))
        .or(
            () ->
                host.readEnvironmentVariables("JAVA_HOME").stream()
                    .findAny()
                    .flatMap(home -> readJavaVersion(home.getText())))
        .orElse(host.javaVersion());
  }

  public Optional<Finding> checkCompatibility(
      SparkVersionRequirements spark, TextSpan sparkDeclaration) {
    int javaVersion = resolveJavaVersion();
    if (spark.supportsJava(javaVersion)) {
      return Optional.empty();
    }
    boolean onlyArrowFails =
        spark.maxJavaVersion() >= 17
            && javaVersion > spark.maxJavaVersion()
            && javaVersion < FIRST_JAVA_WITHOUT_GET_SUBJECT;
    String message =
        "Spark %s supports Java %d to %d, and the tests run on Java %d.%s"
            .formatted(
                spark.featureVersion(),
                spark.minJavaVersion(),
                spark.maxJavaVersion(),
                javaVersion,
                onlyArrowFails ? " Other queries work, but Arrow and pandas UDFs fail." : "");
    String fix =
        toolchainVersion
            .map(version -> FixFormatter.formatReplacement(version, "" + spark.maxJavaVersion()))
            .orElse(formatJavaHomeFix(spark));
    return Optional.of(
        Finding.of(KindIds.VERSION_MISMATCH, message)
            .severity(onlyArrowFails ? Severity.WARNING : Severity.ERROR)
            .at(toolchainVersion.orElse(sparkDeclaration).getLocation())
            .identity("java")
            .fix(fix)
            .build());
  }

  private String formatJavaHomeFix(SparkVersionRequirements spark) {
    return listJavaHomes().stream()
        .filter(home -> readJavaVersion(home).filter(spark::supportsJava).isPresent())
        .max(Comparator.comparing(home -> readJavaVersion(home).orElseThrow()))
        .map(home -> FixFormatter.formatExport("JAVA_HOME", home))
        .orElse("Install Java " + spark.maxJavaVersion() + ", and set JAVA_HOME to its directory.");
  }

  private List<String> listJavaHomes() {
    String userHome = host.variables().getOrDefault("HOME", "/");
    return Stream.of(
            ProjectFileReader.expandGlob(Path.of("/usr/lib/jvm"), "*"),
            ProjectFileReader.expandGlob(
                Path.of("/Library/Java/JavaVirtualMachines"), "*/Contents/Home"),
            ProjectFileReader.expandGlob(Path.of(userHome), ".sdkman/candidates/java/*"))
        .flatMap(List::stream)
        .map(Path::toString)
        .toList();
  }

  private Optional<Integer> readJavaVersion(String javaHome) {
    List<TextSpan> releaseFile = project.readFile(Path.of(javaHome, "release")).stream().toList();
    return TextSpan.findLastCapture(releaseFile, RELEASE_FILE_VERSION)
        .map(version -> Integer.parseInt(version.getText()));
  }
}
