package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Reports and updates the single finding that all iterations of one loop share. */
final class LoopFindingReporter {
  /** A growth rate needs the sizes of two iterations. */
  private static final int FIRST_REPORT_ITERATION = 2;

  private int nextReportIteration = FIRST_REPORT_ITERATION;
  private int reportedSizeCount;
  private boolean hasReportedDroppedCache;
  private @Nullable UserCallSite site;

  /**
   * Reports that {@code plan} reads {@code latest} through a cut. In a loop the first such plan is
   * one that is being cached, so the user's line is the one with {@code cache()}.
   */
  synchronized void reportQueryReadingCut(
      LogicalPlan plan, LoopIteration latest, boolean isForCache) {
    if (!hasReportedDroppedCache && latest.isDropped() && reportedSizeCount == 0) {
      hasReportedDroppedCache = true;
      StokerRuntime.reportFinding(
          PlanExplosionFindingFactory.buildDroppedCacheFinding(latest),
          StokerRuntime.findUserCallSite());
    }
    CachedPlanSize size = latest.getPlanSize();
    if (hasReportedDroppedCache
        || size.getIterationCount() < nextReportIteration
        || (isForCache ? !CacheManagerInspector.isAddingCache() : reportedSizeCount > 0)) {
      return;
    }
    nextReportIteration = 2 * size.getIterationCount();
    List<Long> growth = size.getNodeCountPerIteration();
    boolean isFirstReport = reportedSizeCount == 0;
    if (isFirstReport) {
      site = StokerRuntime.findUserCallSite();
    }
    if (growth.size() > Math.max(1, reportedSizeCount)) {
      reportedSizeCount = growth.size();
      StokerRuntime.reportFinding(
          PlanExplosionFindingFactory.buildCachedLoopFinding(plan, latest, growth)
              .count(isFirstReport ? 1 : 0),
          site);
    }
  }
}
