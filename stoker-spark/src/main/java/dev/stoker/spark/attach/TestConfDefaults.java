package dev.stoker.spark.attach;

import dev.stoker.core.Bytes;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.run.StokerRuntime;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.SparkConf;

/**
 * Adds Stoker's defaults to a copy of a local context's conf, for the keys that the user has not
 * set.
 */
final class TestConfDefaults {
  private final SparkConf conf;
  private final Map<String, String> changedSettings = new LinkedHashMap<>();

  TestConfDefaults(SparkConf userConf) {
    conf = userConf.clone();
    Settings settings = StokerRuntime.getSettings();
    if (!SparkConfReader.hasLocalMaster(conf)) {
      return;
    }
    boolean isDebug = settings.isEnabled(Setting.DEBUG);
    if (isDebug) {
      // Debug mode is explicit, so it overrides a suite that disables the UI.
      conf.remove("spark.ui.enabled");
      setIfAbsent("spark.ui.enabled", "true");
    }
    if (settings.isEnabled(Setting.QUIET)) {
      applyLazyUiAndLoopbackDefaults();
    }
    if (settings.isEnabled(Setting.BOUND_HISTORY) && !isDebug) {
      setIfAbsent("spark.sql.ui.retainedExecutions", "100");
      setIfAbsent("spark.sql.hive.filesourcePartitionFileCacheSize", String.valueOf(32 * Bytes.MB));
    }
  }

  SparkConf getConf() {
    return conf;
  }

  Map<String, String> getChangedSettings() {
    return changedSettings;
  }

  void setIfAbsent(String key, String value) {
    setIfAbsent(key, value, value);
  }

  private void setIfAbsent(String key, String value, String displayValue) {
    if (!conf.contains(key)) {
      conf.set(key, value);
      changedSettings.put(key, displayValue);
    }
  }

  private void applyLazyUiAndLoopbackDefaults() {
    if (LazyUiHooks.hasNoUserUiSettings(conf)) {
      setIfAbsent(LazyUiHooks.ENABLED_KEY, "false", "on request");
    }
    setIfAbsent("spark.ui.showConsoleProgress", "false");
    if (!conf.contains("spark.driver.host")
        && !conf.contains("spark.driver.bindAddress")
        && System.getenv("SPARK_LOCAL_IP") == null
        && System.getenv("SPARK_LOCAL_HOSTNAME") == null) {
      setIfAbsent("spark.driver.host", "127.0.0.1");
      setIfAbsent("spark.driver.bindAddress", "127.0.0.1");
    }
  }
}
