package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.HotSpotFlags;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Small queries spend their time in Spark's planner, where profiling and the C2 compiler cost more
 * than they save. This raises HotSpot's thresholds, so that it applies both only to much hotter
 * code, such as a loop over many rows.
 */
@EnabledBy(Setting.JIT)
final class JitThresholdTuner {
  private record Flag(String name, long defaultValue, long tunedValue) {}

  private static final List<Flag> FLAGS =
      List.of(
          // HotSpot skips profiling while C2's queue is longer than this. The command line rejects
          // a negative value.
          new Flag("Tier3DelayOn", 5, -1),
          // Unprofiled code is reconsidered after 2 to this power invocations or loop iterations.
          new Flag("Tier2InvokeNotifyFreqLog", 11, 16),
          new Flag("Tier2BackedgeNotifyFreqLog", 14, 16),
          // Well above that, so that callees have a profile by then. C2 inlines little without one,
          // and does not recompile a running loop.
          new Flag("Tier4InvocationThreshold", 5_000, 150_000),
          new Flag("Tier4MinInvocationThreshold", 600, 20_000),
          new Flag("Tier4CompileThreshold", 15_000, 400_000),
          new Flag("Tier4BackEdgeThreshold", 40_000, 800_000));

  private static final Pattern USER_COMPILER_FLAG =
      Pattern.compile("-XX:[^=]*(Tier|Compil|JVMCI).*|-Xint|-Xcomp|-Xbatch");

  private final AtomicBoolean isTuned = new AtomicBoolean();

  private JitThresholdTuner() {}

  @Hook(type = "org.apache.spark.SparkConf", before = "<init>")
  static void raiseJitThresholdsOnce(Call call) {
    if (StokerRuntime.getJvmState()
            .get(JitThresholdTuner.class, JitThresholdTuner::new)
            .isTuned
            .getAndSet(true)
        || hasUserCompilerFlags()) {
      return;
    }
    Map<HotSpotFlags.IntxFlag, Long> changes = new HashMap<>();
    for (Flag flag : FLAGS) {
      HotSpotFlags.IntxFlag value = HotSpotFlags.findFlag(flag.name());
      if (value == null || value.get() != flag.defaultValue()) {
        StokerRuntime.logNote(
            Setting.JIT.key()
                + " is disabled: this JVM has other JIT thresholds than HotSpot's defaults.");
        return;
      }
      changes.put(value, flag.tunedValue());
    }
    changes.forEach(HotSpotFlags.IntxFlag::set);
  }

  private static boolean hasUserCompilerFlags() {
    List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
    return options.stream().anyMatch(USER_COMPILER_FLAG.asMatchPredicate());
  }
}
