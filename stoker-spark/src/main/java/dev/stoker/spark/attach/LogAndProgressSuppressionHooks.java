package dev.stoker.spark.attach;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.LoggingAccessor;
import dev.stoker.spark.compat.SparkSubmitArgumentsAccessor;
import dev.stoker.spark.run.EnabledBy;
import org.apache.spark.SparkConf;
import scala.Tuple4;

/** Suppresses Spark's default INFO logs and progress bar, unless the user has configured them. */
@EnabledBy(Setting.QUIET)
final class LogAndProgressSuppressionHooks {
  private static final String PROGRESS_BAR_KEY = "spark.ui.showConsoleProgress";

  private LogAndProgressSuppressionHooks() {}

  /**
   * Does not hook the Logging trait: patching it would exclude most of Spark from the class-data
   * archive.
   */
  @Hook(
      type = "org.apache.spark.internal.Logging$",
      after = "org$apache$spark$internal$Logging$$initialized_$eq")
  static void installInfoLogFilter(Call call) {
    if (call.<Boolean>getArgument(0)
        && !isSubmittedApplication()
        && LoggingAccessor.usesDefaultLog4jConfig(call.getTarget())) {
      SparkInfoLogFilter.install();
    }
  }

  @Hook(type = "org.apache.spark.util.Utils$", before = "setLogLevel")
  static void uninstallInfoLogFilter(Call call) {
    SparkInfoLogFilter.uninstall();
  }

  /**
   * spark-submit enables the progress bar for PySpark, which would then look like a user setting.
   */
  @Hook(type = "org.apache.spark.deploy.SparkSubmit", after = "prepareSubmitEnvironment")
  static void removeImplicitProgressBarSetting(Call call) {

    if (call.result() instanceof Tuple4<?, ?, ?, ?> environment
        && !isSubmittedApplication()
        && !SparkSubmitArgumentsAccessor.hasSparkProperty(call.getArgument(0), PROGRESS_BAR_KEY)
        && System.getProperty(PROGRESS_BAR_KEY) == null) {
      ((SparkConf) environment._3()).remove(PROGRESS_BAR_KEY);
    }
  }

  /** The log of a job that the user runs with spark-submit is its output. */
  private static boolean isSubmittedApplication() {
    String command = System.getProperty("sun.java.command", "");
    return command.startsWith("org.apache.spark.deploy.SparkSubmit")
        && !command.contains("pyspark-shell");
  }
}
