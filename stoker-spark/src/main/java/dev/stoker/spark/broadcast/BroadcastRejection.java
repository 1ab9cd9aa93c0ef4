package dev.stoker.spark.broadcast;

import dev.stoker.core.Bytes;
import java.io.Serializable;
import java.util.Locale;

/**
 * Why a broadcast was rejected.
 *
 * @param rowCount the rows collected before the rejection
 * @param requiredBytes the heap that those rows alone need
 * @param reason a clause that names the exceeded limit
 */
record BroadcastRejection(long rowCount, long rowBytes, long requiredBytes, String reason)
    implements Serializable {
  String formatMessage(String columnNames) {
    String rowsClause =
        rowCount == 0
            ? ""
            : String.format(
                Locale.ROOT, " for its first %,d rows (%s)", rowCount, Bytes.formatSize(rowBytes));
    return "The broadcast of [%s] needed at least %s%s, but %s."
        .formatted(columnNames, Bytes.formatSize(requiredBytes), rowsClause, reason);
  }
}
