package dev.stoker.compare.codec;

import dev.stoker.compare.value.CompositeValue;
import java.io.Serializable;

/** Converts the records of an RDD to normalized rows, directly or by way of bytes. */
public interface RecordCodec extends Serializable {
  CompositeValue normalizeRecord(Object record);

  /** Serializes {@code record} for a shuffle or for transfer to the driver. */
  byte[] serializeRecord(Object record);

  /** Deserializes and normalizes the result of {@link #serializeRecord}. */
  CompositeValue deserializeRow(byte[] serialized);

  /** Returns whether a row's hash covers all its content, so that equal hashes imply equal rows. */
  boolean isHashReliable();
}
