package dev.stoker.spark.lineage;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import dev.stoker.core.Bytes;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Setting;
import dev.stoker.core.Severity;
import dev.stoker.spark.run.DefaultStackSize;
import dev.stoker.spark.run.StokerRuntime;
import java.util.BitSet;
import java.util.Locale;
import org.apache.spark.rdd.RDD;

/** Reports the first job on each lineage that stock Spark's stack is unlikely to hold. */
@PartOfFeature(StackGuard.class)
final class DeepLineageReporter {
  /** A lineage that passed the probe is probed again once it has grown by this factor. */
  private static final double REPROBE_GROWTH_FACTOR = 1.1;

  /** Guarded by this instance's lock. */
  private final BitSet probedRddIds = new BitSet();

  /** Guarded by this instance's lock. */
  private final BitSet reportedRddIds = new BitSet();

  private DeepLineageReporter() {}

  private static DeepLineageReporter getState() {
    return StokerRuntime.getContextState().get(DeepLineageReporter.class, DeepLineageReporter::new);
  }

  /** This method runs for every job, on the submitting thread, and computes all dependencies. */
  @Hook(
      type = "org.apache.spark.scheduler.DAGScheduler",
      after = "eagerlyComputePartitionsForRddAndAncestors")
  static void reportJobIfLineageTooDeep(Call call) {
    RDD<?> finalRdd = call.getArgument(0);
    if (call.getError() != null || !finalRdd.context().isLocal()) {
      return;
    }
    RddLineageDepths lineage = new RddLineageDepths(finalRdd);
    if (lineage.getDepth() > RddLineageDepths.SAFE_DEPTH
        && !isDepthHandledByPlanGuard(lineage)
        && getState().markProbedUnlessRecentlyProbed(finalRdd, lineage)
        && SerializationProbe.overflowsStockStack(lineage)) {
      reportOnce(lineage);
    }
  }

  /** Does nothing if {@code lineage} shares its deep RDDs with one that was reported. */
  static void reportOnce(RddLineageDepths lineage) {
    if (!getState().markReported(lineage)) {
      return;
    }
    String message =
        String.format(
            Locale.ROOT,
            "This job's lineage is %,d RDDs deep, and is likely to overflow a %s stack without Stoker.",
            lineage.getDepth(),
            Bytes.formatSize(DefaultStackSize.STOCK_BYTES));
    StokerRuntime.reportFinding(
        Finding.of(KindIds.STACK_OVERFLOW, message)
            .severity(Severity.WARNING)
            .fix(selectFixMessageForCaller()),
        StokerRuntime.findUserCallSite());
  }

  /** Whether the depth comes from a loop that caches DataFrames. */
  private static boolean isDepthHandledByPlanGuard(RddLineageDepths lineage) {
    return StokerRuntime.getSettings().isEnabled(Setting.PLAN_GUARD)
        && lineage.getDepthBetweenDataFrameCaches() <= RddLineageDepths.SAFE_DEPTH;
  }

  private static String selectFixMessageForCaller() {
    if (isCalledFrom("org.apache.spark.ml.recommendation.")) {
      return "Call setCheckpointDir() on the SparkContext. ALS then checkpoints every"
          + " checkpointInterval iterations (default 10); without a directory it never does.";
    } else if (isCalledFrom("org.apache.spark.graphx.")) {
      return "Call setCheckpointDir() on the SparkContext, and for Pregel set"
          + " spark.graphx.pregel.checkpointInterval, for example to 10. In any other loop, call"
          + " checkpoint() on the graph every 10 iterations.";
    }
    return "Every 20 iterations or so, call localCheckpoint(), or checkpoint() after"
        + " setCheckpointDir(), and then run an action.";
  }

  private static boolean isCalledFrom(String packagePrefix) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(packagePrefix)));
  }

  /** Returns false if {@code lineage} was reported, or has barely grown since it was probed. */
  private synchronized boolean markProbedUnlessRecentlyProbed(
      RDD<?> finalRdd, RddLineageDepths lineage) {
    int minRecentDepth = (int) (lineage.getDepth() / REPROBE_GROWTH_FACTOR);
    if (lineage.getRddIdsWithMinDepth(RddLineageDepths.SAFE_DEPTH).intersects(reportedRddIds)
        || lineage.getRddIdsWithMinDepth(minRecentDepth).intersects(probedRddIds)) {
      return false;
    }
    probedRddIds.set(finalRdd.id());
    return true;
  }

  /** Returns false if {@code lineage} was already reported. */
  private synchronized boolean markReported(RddLineageDepths lineage) {
    BitSet deepRddIds = lineage.getRddIdsWithMinDepth(RddLineageDepths.SAFE_DEPTH);
    boolean isNew = !deepRddIds.intersects(reportedRddIds);
    reportedRddIds.or(deepRddIds);
    return isNew;
  }
}
