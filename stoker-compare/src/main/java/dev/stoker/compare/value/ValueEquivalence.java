package dev.stoker.compare.value;

import dev.stoker.compare.value.CompositeValue.CompositeType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Equality of normalized values within tolerances, and a hash that is consistent with it. */
public record ValueEquivalence(
    double absoluteTolerance, double relativeTolerance, Duration timeTolerance)
    implements Serializable {
  public static final ValueEquivalence EXACT = new ValueEquivalence(0, 0, Duration.ZERO);

  public boolean isExact() {
    return absoluteTolerance == 0 && relativeTolerance == 0 && timeTolerance.isZero();
  }

  /** Returns whether the scalar {@code value} can be equal to a value that is not identical. */
  boolean hasToleranceFor(@Nullable Object value) {
    if (value instanceof Long) {
      // A relative tolerance would make large, distinct identifiers equal.
      return absoluteTolerance >= 1;
    } else if (value instanceof Number number) {
      return (absoluteTolerance > 0 || relativeTolerance > 0)
          && (number instanceof BigDecimal || Double.isFinite(number.doubleValue()));
    }
    return value instanceof TimeValue time
        && (time.type() == TimeValue.TemporalType.DATE
            ? timeTolerance.toDays() > 0
            : !timeTolerance.isZero());
  }

  public boolean areEqual(@Nullable Object actual, @Nullable Object expected) {
    if (actual == null || expected == null || actual.getClass() != expected.getClass()) {
      return actual == expected;
    } else if (actual instanceof CompositeValue a && expected instanceof CompositeValue e) {
      return areCompositesEqual(a, e);
    } else if (actual instanceof UserObjectValue a && expected instanceof UserObjectValue e) {
      return a.object().equals(e.object());
    } else if (actual instanceof TimeValue a && expected instanceof TimeValue e) {
      Duration delta = Duration.ofSeconds(a.seconds() - e.seconds(), (long) a.nanos() - e.nanos());
      return a.type() == e.type() && delta.abs().compareTo(timeTolerance) <= 0;
    }
    return ValueOrdering.compareValues(actual, expected) == 0
        || (hasToleranceFor(actual)
            && hasToleranceFor(expected)
            && isWithinTolerance((Number) actual, (Number) expected));
  }

  private boolean isWithinTolerance(Number actual, Number expected) {
    if (actual instanceof Double || actual instanceof Float) {
      double expectedDouble = expected.doubleValue();
      return Math.abs(actual.doubleValue() - expectedDouble)
          <= absoluteTolerance + relativeTolerance * Math.abs(expectedDouble);
    }
    BigDecimal maxDelta = BigDecimal.valueOf(absoluteTolerance);
    if (expected instanceof BigDecimal decimal) {
      maxDelta = maxDelta.add(BigDecimal.valueOf(relativeTolerance).multiply(decimal.abs()));
    }
    return toDecimal(actual).subtract(toDecimal(expected)).abs().compareTo(maxDelta) <= 0;
  }

  private static BigDecimal toDecimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
  }

  private boolean areCompositesEqual(CompositeValue actual, CompositeValue expected) {
    if (actual.type() != expected.type()
        || actual.items().length != expected.items().length
        || !Arrays.equals(actual.fieldNames(), expected.fieldNames())) {
      return false;
    }
    ValueEquivalence itemEquivalence = actual.type() == CompositeType.KEY ? EXACT : this;
    for (int i = 0; i < actual.items().length; i++) {
      if (!itemEquivalence.areEqual(actual.items()[i], expected.items()[i])) {
        return actual.type() == CompositeType.MULTISET
            && MultisetMatcher.findUnmatched(actual.items(), expected.items(), this).isEmpty();
      }
    }
    return true;
  }

  /** Returns the same hash for equal values, by excluding every scalar that has a tolerance. */
  public long hashValue(@Nullable Object value) {
    return hashValue(value, 0);
  }

  // Each type adds its own offset to the seed, so that null, 0 and "" have different hashes.
  private long hashValue(@Nullable Object value, long seed) {
    if (value instanceof CompositeValue composite) {
      return hashComposite(composite, seed);
    } else if (value instanceof StringOrBinaryValue bytesValue) {
      return hashBytes(bytesValue.bytes(), seed + (bytesValue.isString() ? 1 : 2));
    } else if (value == null || hasToleranceFor(value)) {
      return XXH64.hashLong(value == null ? 0 : 1, seed + 3);
    } else if (value instanceof Long number) {
      return XXH64.hashLong(number, seed + 4);
    } else if (value instanceof BigDecimal number) {
      // The codecs give equal decimals the same scale.
      BigInteger unscaled = number.unscaledValue();
      long scaleHash = XXH64.hashLong(number.scale(), seed + 5);
      return unscaled.bitLength() < Long.SIZE
          ? XXH64.hashLong(unscaled.longValue(), scaleHash)
          : hashBytes(unscaled.toByteArray(), scaleHash + 1);
    } else if (value instanceof Number number) {
      long bits = Double.doubleToLongBits(number.doubleValue() + 0.0);
      return XXH64.hashLong(bits, seed + (value instanceof Float ? 6 : 7));
    } else if (value instanceof TimeValue time) {
      long secondsHash = XXH64.hashLong(time.seconds(), seed + 20 + time.type().ordinal());
      return XXH64.hashLong(time.nanos(), secondsHash);
    } else if (value instanceof TextRepresentedValue atom) {
      return hashBytes(atom.text().getBytes(StandardCharsets.UTF_8), seed + 8);
    }
    return XXH64.hashLong(value.hashCode(), seed + 9);
  }

  private long hashComposite(CompositeValue composite, long seed) {
    long hash = XXH64.hashLong(composite.items().length, seed + 10 + composite.type().ordinal());
    if (composite.type() == CompositeType.MULTISET) {
      long sum = 0;
      for (Object item : composite.items()) {
        sum += hashValue(item);
      }
      return XXH64.hashLong(sum, hash);
    }
    ValueEquivalence itemEquivalence = composite.type() == CompositeType.KEY ? EXACT : this;
    for (Object item : composite.items()) {
      hash = itemEquivalence.hashValue(item, hash);
    }
    return hash;
  }

  private static long hashBytes(byte[] bytes, long seed) {
    // XXH64 adds the length to the seed, so a different length could cancel the type's offset.
    long lengthHash = XXH64.hashLong(bytes.length, seed);
    return XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, lengthHash);
  }
}
