package dev.stoker.spark.compat;

import java.util.function.Consumer;

/** The version of Spark in this JVM. */
public final class SparkVersionChecker {
  public static final String SUPPORTED_VERSIONS = "3.5 and 4.0 to 4.3";

  private SparkVersionChecker() {}

  public static String getCurrent() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }

  /**
   * Returns whether this Spark version is supported. If not, passes a one-line message to {@code
   * note}.
   */
  public static boolean checkSupportedOrLogNote(Consumer<String> note) {
    if (!isSupported(getCurrent())) {
      note.accept(
          "Stoker is disabled: it supports Spark %s, but the Spark version is %s."
              .formatted(SUPPORTED_VERSIONS, getCurrent()));
    }
    return isSupported(getCurrent());
  }

  static boolean isSupported(String version) {
    return version.matches("(3\\.5|4\\.[0-3])\\..*");
  }
}
