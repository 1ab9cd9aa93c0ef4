package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.run.EnabledBy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * To find the call site of an RDD, Spark matches each class on the stack against two regular
 * expressions, which Spark 3 also compiles each time. This caches the result for each class.
 */
@EnabledBy(Setting.CALL_SITES)
final class CallSiteCache {
  private static final int MAX_ENTRIES = 10_000;
  @MemoCache private static final Map<String, Boolean> IS_SPARK_CLASS = new ConcurrentHashMap<>();

  private CallSiteCache() {}

  @Hook(
      type = "org.apache.spark.util.Utils$",
      before = "sparkInternalExclusionFunction",
      after = "sparkInternalExclusionFunction")
  static void cacheIsSparkInternalClassResult(Call call) {
    String className = call.getArgument(0);
    if (!call.hasCompleted()) {
      Boolean cached = IS_SPARK_CLASS.get(className);
      if (cached != null) {
        call.setResult(cached);
      }
    } else if (call.result() instanceof Boolean result && IS_SPARK_CLASS.size() < MAX_ENTRIES) {
      IS_SPARK_CLASS.put(className, result);
    }
  }
}
