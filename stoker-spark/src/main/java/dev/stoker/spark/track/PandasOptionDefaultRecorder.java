package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.run.StokerRuntime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records the defaults of the pandas API's options, which only Python declares. Its {@code
 * option_context} restores an unset option by writing the default, which is not a change.
 */
final class PandasOptionDefaultRecorder {
  private final Map<String, String> defaultsByKey = new ConcurrentHashMap<>();

  private PandasOptionDefaultRecorder() {}

  static @Nullable String findDefault(String key) {
    return getInstance().defaultsByKey.get(key);
  }

  @Hook(
      type = {"org.apache.spark.sql.RuntimeConfig", "org.apache.spark.sql.classic.RuntimeConfig"},
      before = "get")
  static void recordPandasOptionDefault(Call call) {
    if (call.getArgumentCount() == 2
        && call.getArgument(0) instanceof String key
        && key.startsWith("pandas_on_Spark.")
        && call.getArgument(1) instanceof String defaultValue) {
      getInstance().defaultsByKey.putIfAbsent(key, defaultValue);
    }
  }

  private static PandasOptionDefaultRecorder getInstance() {
    return StokerRuntime.getRunState()
        .get(PandasOptionDefaultRecorder.class, PandasOptionDefaultRecorder::new);
  }
}
