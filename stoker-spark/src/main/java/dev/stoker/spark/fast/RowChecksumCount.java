package dev.stoker.spark.fast;

import dev.stoker.spark.compat.ShuffleWriterAccessor;
import java.io.Serializable;

/**
 * Takes the place of a shuffle's row checksums in a stage's code. Since Spark 4.1 there is one for
 * each partition, and they can be most of the objects that a task deserializes. The driver never
 * updates them, so a task can create its own.
 */
@SuppressWarnings("serial")
final class RowChecksumCount implements Serializable {
  private final int partitionCount;

  private RowChecksumCount(int partitionCount) {
    this.partitionCount = partitionCount;
  }

  static Object replaceChecksumArray(Object object) {
    return object instanceof Object[] array && ShuffleWriterAccessor.isSqlRowChecksumArray(array)
        ? new RowChecksumCount(array.length)
        : object;
  }

  private Object readResolve() {
    return ShuffleWriterAccessor.createSqlRowChecksums(partitionCount);
  }
}
