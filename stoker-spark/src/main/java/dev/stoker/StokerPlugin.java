package dev.stoker;

import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.spark.Guards;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.compat.SparkVersionChecker;
import dev.stoker.spark.run.StokerRuntime;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * {@code spark.plugins=dev.stoker.StokerPlugin}: runs the guards without the agent, in a production
 * job.
 */
public final class StokerPlugin implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return SparkVersionChecker.checkSupportedOrLogNote(StokerRuntime::logNote)
        ? new StokerDriverPlugin()
        : null;
  }

  @Override
  public @Nullable ExecutorPlugin executorPlugin() {
    if (!SparkVersionChecker.checkSupportedOrLogNote(StokerRuntime::logNote)) {
      return null;
    }
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext plugin, Map<String, String> fromDriver) {
        Guards.defineGuardClassesOnExecutor();
      }
    };
  }

  /** If the agent is also attached, it resolves the settings and starts the guards instead. */
  private static final class StokerDriverPlugin implements DriverPlugin {
    private static final String EXTENSIONS_KEY = "spark.sql.extensions";

    private final Settings previousSettings = StokerRuntime.getSettings();
    private @Nullable SparkContext context;

    @Override
    public Map<String, String> init(SparkContext startingContext, PluginContext plugin) {
      // Unlike getConf(), conf() is not a copy, and sessions read their extensions from it.
      SparkConf conf = startingContext.conf();
      if (!StokerRuntime.hasAgent()) {
        StokerRuntime.resolveSettings(
            SparkConfReader.toMap(conf),
            error -> StokerRuntime.logNote("Stoker ignores a setting: " + error.getMessage()));
      }
      if (StokerRuntime.getSettings().isEnabled(Setting.ENABLED)) {
        conf.set(EXTENSIONS_KEY, appendStokerExtensions(conf.get(EXTENSIONS_KEY, "")));
        context = startingContext;
      }
      return Map.of();
    }

    /**
     * Spark calls this once the context is initialized. During {@code init} it has no scheduler.
     */
    @Override
    public void registerMetrics(String appId, PluginContext plugin) {
      if (context != null && !StokerRuntime.hasAgent()) {
        Guards.startCheckpointCleaner(context, null);
      }
    }

    @Override
    public void shutdown() {
      if (!StokerRuntime.hasAgent()) {
        Guards.stopCheckpointCleaner();
        StokerRuntime.resetContextState();
        StokerRuntime.publishLoggedFindings();
        StokerRuntime.setSettings(previousSettings);
      }
    }

    private static String appendStokerExtensions(String extensions) {
      return Stream.concat(
              Arrays.stream(extensions.split(",")), Stream.of(StokerExtensions.class.getName()))
          .map(String::strip)
          .filter(name -> !name.isEmpty())
          .distinct()
          .collect(Collectors.joining(","));
    }
  }
}
