package dev.stoker.spark.plan;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.QueryPlanAccessor;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.LogicalRDD;
import scala.Option;
import scala.math.BigInt;

/**
 * Caps size estimates. A join's estimate is the product of its inputs' estimates, and caches and
 * checkpoints propagate it. In a loop of self-joins its bit length doubles in each iteration, until
 * multiplication dominates planning time.
 */
final class SizeEstimateLimiter {
  /** A few joins of unknown size exceed {@code Long.MAX_VALUE}, but only a loop exceeds this. */
  private static final int MAX_BITS = 4096;

  /** Above this, each multiplication takes seconds, and each iteration triples that time. */
  private static final int UNFINISHABLE_BITS = 1 << 23;

  private static final class State {
    /** Call sites that were capped in this run. They are capped again at {@link #MAX_BITS}. */
    final Set<Optional<UserCallSite>> cappedSites = ConcurrentHashMap.newKeySet();
  }

  private SizeEstimateLimiter() {}

  private static Statistics capMagnitude(Statistics estimate) {
    Option<BigInt> rowCount = estimate.rowCount();
    return estimate.copy(
        capMagnitude(estimate.sizeInBytes()),
        rowCount.isDefined() ? Option.apply(capMagnitude(rowCount.get())) : rowCount,
        estimate.attributeStats(),
        estimate.isRuntime());
  }

  static Statistics dropColumnStatistics(Statistics estimate) {
    return capMagnitude(
        estimate.copy(
            estimate.sizeInBytes(), estimate.rowCount(), AttributeMap$.MODULE$.empty(), false));
  }

  /**
   * Drops the row count, for data that may have changed: the optimizer relies on a count of 0 or 1.
   */
  static Statistics dropAllStatisticsExceptSize(Statistics estimate) {
    return new Statistics(
        capMagnitude(estimate.sizeInBytes()), Option.empty(), AttributeMap$.MODULE$.empty(), false);
  }

  /**
   * Caps the estimate of {@code checkpoint} in place, which is safe because the optimizer works on
   * a clone of the plan.
   */
  static void capCheckpointEstimate(LogicalRDD checkpoint) {
    Statistics estimate = checkpoint.computeStats();
    int bits = estimate.sizeInBytes().bitLength();
    if (bits <= MAX_BITS || !LoopPlanGuardExtension.isEnabled()) {
      return;
    }
    UserCallSite site = StokerRuntime.findUserCallSite();
    Set<Optional<UserCallSite>> cappedSites =
        StokerRuntime.getRunState().get(State.class, State::new).cappedSites;
    if (bits > UNFINISHABLE_BITS
        || !StokerRuntime.getSettings().isAuto(Setting.PLAN_THRESHOLD)
        || cappedSites.contains(Optional.ofNullable(site))) {
      cappedSites.add(Optional.ofNullable(site));
      QueryPlanAccessor.setOriginStats(checkpoint, capMagnitude(estimate));
      checkpoint.invalidateStatsCache();
      StokerRuntime.reportFinding(
          PlanExplosionFindingFactory.buildSizeEstimateFinding((int) (bits * Math.log10(2))), site);
    }
  }

  private static BigInt capMagnitude(BigInt number) {
    return number.bitLength() > MAX_BITS ? BigInt.apply(Long.MAX_VALUE) : number;
  }
}
