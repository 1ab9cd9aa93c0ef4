package dev.stoker.spark.track;

import java.util.OptionalInt;

/** A cached Dataset, table or RDD. */
interface TrackedCache extends TrackedResource {
  /** Returns the RDD whose blocks hold the data. A Dataset has none until it is first used. */
  OptionalInt getRddId();

  @Override
  default String getDescription() {
    return "A cache";
  }

  default long getSizeBytes() {
    return getRddId().isPresent() ? BlockSizeReader.getRddBytes(getRddId().getAsInt()) : 0;
  }
}
