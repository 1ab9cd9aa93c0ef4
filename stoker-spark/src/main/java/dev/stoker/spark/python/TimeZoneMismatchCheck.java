package dev.stoker.spark.python;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.track.SessionRegistry;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** Compares Python's time zone, in which PySpark converts timestamps, with Spark's two zones. */
final class TimeZoneMismatchCheck {
  private final String pythonZoneName;
  private final Map<Instant, ZoneOffset> pythonOffsets = new HashMap<>();

  /** {@code samples} alternates between an epoch second and Python's UTC offset in seconds. */
  TimeZoneMismatchCheck(String pythonZoneName, List<?> samples) {
    this.pythonZoneName = pythonZoneName;
    for (int index = 0; index < samples.size(); index += 2) {
      pythonOffsets.put(
          Instant.ofEpochSecond(((Number) samples.get(index)).longValue()),
          ZoneOffset.ofTotalSeconds(((Number) samples.get(index + 1)).intValue()));
    }
  }

  /** Returns whether the zones differ, in which case it has reported a finding. */
  boolean reportMismatch() {
    SparkSession session = SessionRegistry.findDefaultSession();
    if (session == null || !SessionRegistry.hasSessionState(session)) {
      return false;
    }
    ZoneId jvmZone = ZoneId.systemDefault();
    ZoneId sessionZone =
        DateTimeUtils.getZoneId(session.sessionState().conf().sessionLocalTimeZone());
    if (hasSameOffsetsAsPythonZone(jvmZone) && hasSameOffsetsAsPythonZone(sessionZone)) {
      return false;
    }
    String message =
        "Python is in %s, the JVM in %s and the session in %s, so Spark shifts a naive datetime."
            .formatted(pythonZoneName, jvmZone, sessionZone);
    StokerRuntime.reportFinding(
        Finding.of(KindIds.TIME_ZONE_MISMATCH, message).identity("this run"), null);
    return true;
  }

  private boolean hasSameOffsetsAsPythonZone(ZoneId zone) {
    return pythonOffsets.entrySet().stream()
        .allMatch(sample -> zone.getRules().getOffset(sample.getKey()).equals(sample.getValue()));
  }
}
