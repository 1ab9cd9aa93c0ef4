package dev.stoker.compare.value;

import java.io.Serializable;

/** A date, time or duration, as seconds and nanoseconds since the epoch or since zero. */
public record TimeValue(TemporalType type, long seconds, int nanos) implements Serializable {
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** {@code stoker/_assertions/serialization.py} refers to these constants by name. */
  public enum TemporalType {
    INSTANT,
    DATE_TIME,
    DATE,
    TIME_OF_DAY,
    DURATION
  }

  public static TimeValue ofEpochDay(long epochDay) {
    return new TimeValue(TemporalType.DATE, epochDay * SECONDS_PER_DAY, 0);
  }

  public static TimeValue ofMicros(TemporalType type, long micros) {
    return ofUnits(type, micros, MICROS_PER_SECOND);
  }

  public static TimeValue ofNanos(TemporalType type, long nanos) {
    return ofUnits(type, nanos, NANOS_PER_SECOND);
  }

  private static TimeValue ofUnits(TemporalType type, long units, long unitsPerSecond) {
    long nanos = Math.floorMod(units, unitsPerSecond) * (NANOS_PER_SECOND / unitsPerSecond);
    return new TimeValue(type, Math.floorDiv(units, unitsPerSecond), (int) nanos);
  }
}
