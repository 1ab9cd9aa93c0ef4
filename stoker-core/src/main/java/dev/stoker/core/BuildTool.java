package dev.stoker.core;

import com.google.gson.annotations.SerializedName;
import java.util.Locale;

/** The build tool or runner that starts the tests. It determines the text of a fix. */
public enum BuildTool {
  @SerializedName("maven")
  MAVEN,
  @SerializedName("gradle")
  GRADLE,
  @SerializedName("sbt")
  SBT,
  @SerializedName("pytest")
  PYTEST,
  @SerializedName("unknown")
  UNKNOWN;

  /** The tool that a command's {@code executable} starts, which may be a path. */
  public static BuildTool ofExecutable(String executable) {
    return switch (executable.substring(executable.lastIndexOf('/') + 1)) {
      case "mvn", "mvnw", "mvnd" -> MAVEN;
      case "gradle", "gradlew" -> GRADLE;
      case "sbt", "sbtn", "sbtx" -> SBT;
      case "pytest", "py.test", "-mpytest" -> PYTEST;
      default -> UNKNOWN;
    };
  }

  /** Whether this tool runs tests on the JVM. */
  public boolean isJvmBuild() {
    return this != PYTEST && this != UNKNOWN;
  }

  /** The configuration line that sets the test JVM's heap to {@code bytes}, and its location. */
  public String formatHeapSetting(long bytes) {
    String size = Bytes.formatForJvm(bytes);
    return switch (this) {
      case MAVEN -> "<argLine>-Xmx" + size + "</argLine> in the test plugin's configuration";
      case GRADLE -> "maxHeapSize = \"" + size + "\" in the test task";
      case SBT -> "Test / fork := true; Test / javaOptions += \"-Xmx" + size + "\" in build.sbt";
      case PYTEST -> ".config(\"spark.driver.memory\", \"" + size + "\") on the first session";
      case UNKNOWN -> "-Xmx" + size + " on the JVM that runs the tests";
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
