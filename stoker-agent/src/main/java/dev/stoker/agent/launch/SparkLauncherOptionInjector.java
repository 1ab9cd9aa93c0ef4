package dev.stoker.agent.launch;

import dev.stoker.agent.reflect.ReflectiveAccessor;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adds Stoker's options to the command line that Spark's launcher builds for PySpark or
 * spark-submit.
 */
final class SparkLauncherOptionInjector {
  private SparkLauncherOptionInjector() {}

  @Hook(type = "org.apache.spark.launcher.Main", after = "buildCommand")
  @SuppressWarnings("unchecked")
  static void addDriverJvmOptions(Call call) throws ReflectiveOperationException {
    Optional<RunDirectory> run = RunDirectory.findCurrent();
    List<String> command = (List<String>) call.result();
    if (run.isEmpty()
        || command == null
        || !command.contains("org.apache.spark.deploy.SparkSubmit")
        || command.contains("spark-shell")) {
      return;
    }
    Map<?, ?> conf =
        (Map<?, ?>) ReflectiveAccessor.invokeGetter(call.getArgument(0), "getEffectiveConfig");
    Settings settings =
        run.get()
            .overrideWithRunSettings(Settings.DEFAULTS.withOverrides(conf, invalidSetting -> {}));
    if (settings.isEnabled(Setting.ENABLED)) {
      TestJvmCommand testCommand =
          new TestJvmCommand(run.get(), settings, BuildTool.PYTEST, command);
      if (!conf.containsKey("spark.driver.memory")
          && System.getenv("SPARK_DRIVER_MEMORY") == null
          && System.getenv("SPARK_MEM") == null
          && !System.getenv().getOrDefault("_JAVA_OPTIONS", "").contains("-Xmx")) {
        testCommand.addHeapSizeOptions(Bytes.GB);
      }
      call.setResult(testCommand.build());
    }
  }
}
