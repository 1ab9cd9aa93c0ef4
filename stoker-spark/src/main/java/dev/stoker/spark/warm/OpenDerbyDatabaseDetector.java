package dev.stoker.spark.warm;

import dev.stoker.spark.run.TestRun;
import java.net.URL;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;

/** The embedded Derby databases, such as Hive's metastore, that this JVM has open and locked. */
final class OpenDerbyDatabaseDetector {
  private static final String URL = "jdbc:derby:";

  private OpenDerbyDatabaseDetector() {}

  static boolean isAnyOpenOutsideTempDirectory() {
    if (Thread.getAllStackTraces().keySet().stream()
        .noneMatch(thread -> thread.getName().startsWith("derby."))) {
      return false;
    }
    try {
      // For a URL with no database name, Derby offers its open databases as the choices.
      DriverPropertyInfo databaseName =
          DriverManager.getDriver(URL).getPropertyInfo(URL, new Properties())[0];
      return Arrays.stream(databaseName.choices)
          .anyMatch(name -> !name.startsWith("/") || !TestRun.get().isInTempDirectory(name));
    } catch (SQLException driverInAnotherClassLoader) {
      return true;
    }
  }
}
