package dev.stoker.spark.plan;

import dev.stoker.core.Bytes;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Lets AQE coalesce the last shuffle of a cached plan, as it would for a checkpoint. By default it
 * never does, so a loop over a hundred rows runs 800 tasks in each iteration.
 *
 * <p>Seeded random numbers and generated ids depend on the partitioning, so this applies only to
 * plans that stock Spark cannot finish, regardless of the cut thresholds.
 */
final class CachedPlanPartitionCoalescer {

  private static final String FINAL_STAGE_OPTIMIZATIONS_KEY =
      "spark.sql.adaptive.applyFinalStageShuffleOptimizations";
  private static final String CAN_CHANGE_PARTITIONING_KEY =
      "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning";

  private CachedPlanPartitionCoalescer() {}

  /** Whether none of the user's settings prevents coalescing. */
  static boolean isAllowedByUser(SparkSession session) {
    SQLConf conf = session.sessionState().conf();
    return !conf.contains(FINAL_STAGE_OPTIMIZATIONS_KEY)
        && !conf.getConfString(CAN_CHANGE_PARTITIONING_KEY, "true").equalsIgnoreCase("false");
  }

  /**
   * Whether to read a cache of this size in one task, in a query whose partitions may be merged.
   */
  static boolean fitsOneTask(Statistics cacheStatistics) {
    return cacheStatistics.sizeInBytes().toDouble() < Bytes.MB;
  }

  /**
   * @param planningSession the clone of the user's session in which Spark plans one cache
   */
  static void enableForCache(SparkSession planningSession) {
    planningSession.sessionState().conf().unsetConf(FINAL_STAGE_OPTIMIZATIONS_KEY);
  }
}
