package dev.stoker.spark.attach;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.OpenedJdkPackageRegistry;
import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Severity;
import dev.stoker.spark.compat.SparkVersionChecker;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkContext;

/** Reports {@code missing-add-opens} when a suite starts Spark in a JVM that the agent opened. */
final class MissingAddOpensReporter {
  private static final String SESSION_PACKAGE = "dev.stoker.spark.session.";

  private final AtomicBoolean hasStartedContext = new AtomicBoolean();

  private MissingAddOpensReporter() {}

  @Hook(
      type = "org.apache.spark.SparkContext",
      after = "<init>",
      descriptor = "\\(Lorg/apache/spark/SparkConf;\\)V")
  static void reportOpenedPackages(Call call) {
    List<String> packages = OpenedJdkPackageRegistry.get(SparkContext.class.getClassLoader());
    MissingAddOpensReporter reporter =
        StokerRuntime.getRunState()
            .get(MissingAddOpensReporter.class, MissingAddOpensReporter::new);
    if (reporter.hasStartedContext.getAndSet(true)
        || packages.isEmpty()
        || isStartingStokerSession()) {
      return;
    }
    boolean stockFails =
        SparkVersionChecker.getCurrent().startsWith("3.")
            && packages.contains("java.base/sun.nio.ch");
    String consequence =
        stockFails
            ? "Stock Spark %s cannot start without sun.nio.ch."
            : "Stock Spark %s starts without them, but can fail on dates, Kryo or Arrow.";
    List<String> names = packages.stream().map(name -> name.split("/", 2)[1]).toList();
    String message =
        "The test JVM lacks --add-opens options, so Stoker opened %s. "
                .formatted(String.join(", ", names))
            + consequence.formatted(SparkVersionChecker.getCurrent());
    StokerRuntime.reportFinding(
        Finding.of(KindIds.MISSING_ADD_OPENS, message)
            .severity(stockFails ? Severity.WARNING : Severity.NOTE)
            .fix(formatFix(packages, TestRun.get().getBuildTool()))
            .identity("this JVM"),
        null);
  }

  /** Stoker's own sessions are documented to need no JVM options. */
  private static boolean isStartingStokerSession() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(SESSION_PACKAGE)));
  }

  private static String formatFix(List<String> packages, BuildTool tool) {
    List<String> options = new ArrayList<>();
    for (String name : packages) {
      options.add("--add-opens=" + name + "=ALL-UNNAMED");
    }
    options.add("-D" + OpenedJdkPackageRegistry.NETTY_PROPERTY + "=true");
    String plain = String.join(" ", options);
    String quoted = '"' + String.join("\", \"", options) + '"';
    return switch (tool) {
      case MAVEN -> "Add to <argLine> in the test plugin's configuration: " + plain;
      case GRADLE -> "Add to the test task: jvmArgs(" + quoted + ")";
      case SBT ->
          "Add to build.sbt: Test / fork := true; Test / javaOptions ++= Seq(" + quoted + ")";
      case PYTEST, UNKNOWN -> "Add to the options of the JVM that runs Spark: " + plain;
    };
  }
}
