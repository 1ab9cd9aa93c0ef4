package dev.stoker.compare.value;

import dev.stoker.compare.value.CompositeValue.CompositeType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Projects a value onto the number line, so that values that may be equal are adjacent after a
 * sort. The center is a weighted sum of the scalars that have a tolerance. The center of every
 * equal value lies between {@link #getLowerBound} and {@link #getUpperBound}.
 */
public final class ToleranceInterval {
  /** Small enough that no sum overflows. */
  private static final double INITIAL_WEIGHT = 0x1p-64;

  private static final double GOLDEN_RATIO = 1.618033988749895;

  private double center;
  private double radius;

  // These two bound the floating-point rounding error of the center.
  private double absoluteSum;
  private long termCount;

  public ToleranceInterval(@Nullable Object value, ValueEquivalence equivalence) {
    if (!equivalence.isExact()) {
      accumulateWeightedScalars(value, INITIAL_WEIGHT, equivalence);
      double relativeError = (termCount + 8) * 0x1p-50;
      radius += (radius + absoluteSum) * relativeError + Double.MIN_NORMAL;
    }
  }

  public double getCenter() {
    return center;
  }

  double getLowerBound() {
    return center - radius;
  }

  public double getUpperBound() {
    return center + radius;
  }

  private void accumulateWeightedScalars(
      @Nullable Object value, double weight, ValueEquivalence equivalence) {
    if (value instanceof CompositeValue composite && composite.type() != CompositeType.KEY) {
      for (int i = 0; i < composite.items().length; i++) {
        // Distinct weights separate rows whose columns have the same sum, such as p and 1 - p.
        double factor =
            composite.type() == CompositeType.MULTISET ? 1 : 0.5 + (i * GOLDEN_RATIO) % 0.5;
        accumulateWeightedScalars(composite.items()[i], weight * factor, equivalence);
      }
    } else if (value instanceof TimeValue time && equivalence.hasToleranceFor(time)) {
      Duration tolerance = equivalence.timeTolerance();
      double toleranceSeconds = tolerance.toSeconds() + tolerance.toNanosPart() / 1e9;
      addToCenterAndRadius(
          weight * (time.seconds() + time.nanos() / 1e9), weight * toleranceSeconds);
      // For a negative time, nanos is rounded before it cancels against seconds.
      absoluteSum += weight;
    } else if (value instanceof Number number && equivalence.hasToleranceFor(number)) {
      double finite = Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, number.doubleValue()));
      double term = weight * finite;
      double relative = number instanceof Long ? 0 : equivalence.relativeTolerance();
      // The relative tolerance applies to the expected value, which may be the larger one.
      addToCenterAndRadius(
          term,
          (weight * equivalence.absoluteTolerance() + relative * Math.abs(term)) / (1 - relative));
    }
  }

  private void addToCenterAndRadius(double term, double maxDelta) {
    center += term;
    radius += maxDelta;
    absoluteSum += Math.abs(term);
    termCount++;
  }
}
