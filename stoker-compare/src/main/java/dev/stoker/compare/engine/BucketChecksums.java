package dev.stoker.compare.engine;

import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.ValueEquivalence;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * The result of one pass over an input, without a shuffle: the sum of the row hashes in each
 * bucket, and the rows themselves if they are small enough. Rows that may be equal are in the same
 * bucket, so only the buckets whose checksums differ have to be matched row by row.
 */
final class BucketChecksums {
  static final int BUCKET_COUNT = 512;

  /** The approximate driver memory of one row, in addition to its serialized size. */
  private static final int ROW_OVERHEAD_BYTES = 64;

  private static final class PartitionSummary implements Serializable {
    private static final long serialVersionUID = 1;

    long rowCount;

    /** Empty for an empty partition. */
    long[] checksums = {};

    /** Null if the rows exceed the partition's byte limit. */
    @Nullable List<byte[]> serializedRows = new ArrayList<>();
  }

  private final RecordCodec codec;
  private final List<PartitionSummary> partitions;

  private BucketChecksums(RecordCodec codec, List<PartitionSummary> partitions) {
    this.codec = codec;
    this.partitions = partitions;
  }

  /** Runs a job over {@code input}, which also collects up to {@code maxCollectedBytes} of rows. */
  static BucketChecksums computeChecksums(
      ComparisonInput input,
      RowNumbering numbering,
      ComparisonSettings settings,
      long maxCollectedBytes) {
    List<PartitionSummary> partitions =
        input.runInActionExecutionContext(
            () -> {
              RDD<Object> records = input.getRecords();
              long maxPartitionBytes = maxCollectedBytes / Math.max(1, records.getNumPartitions());
              return new ChecksumJob(
                      input.codec(), numbering, settings.equivalence(), maxPartitionBytes)
                  .collectResults(records, settings);
            });
    return new BucketChecksums(input.codec(), partitions);
  }

  static int getBucketIndex(long hash) {
    return (int) (hash >>> 32) & (BUCKET_COUNT - 1);
  }

  long getRowCount() {
    return partitions.stream().mapToLong(partition -> partition.rowCount).sum();
  }

  RowNumbering createRowNumbering() {
    return RowNumbering.fromPartitionSizes(
        partitions.stream().map(partition -> partition.rowCount).toList());
  }

  /** Returns all rows in order, unless a partition exceeded its byte limit. */
  Optional<List<CompositeValue>> getCollectedRows() {
    List<byte[]> serializedRows = new ArrayList<>();
    for (PartitionSummary partition : partitions) {
      if (partition.serializedRows == null) {
        return Optional.empty();
      }
      serializedRows.addAll(partition.serializedRows);
    }
    return Optional.of(serializedRows.stream().map(codec::deserializeRow).toList());
  }

  /** Returns the buckets whose checksums differ, or all buckets if the hash is not reliable. */
  BitSet findPossiblyDifferingBuckets(BucketChecksums other) {
    BitSet buckets = new BitSet();
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
      buckets.set(
          bucket, !codec.isHashReliable() || getChecksum(bucket) != other.getChecksum(bucket));
    }
    return buckets;
  }

  private long getChecksum(int bucket) {
    long checksum = 0;
    for (PartitionSummary partition : partitions) {
      checksum += partition.rowCount == 0 ? 0 : partition.checksums[bucket];
    }
    return checksum;
  }

  private static final class ChecksumJob extends PartitionJob<Object, PartitionSummary> {
    private static final long serialVersionUID = 1;

    private final RecordCodec codec;
    private final RowNumbering numbering;
    private final ValueEquivalence equivalence;
    private final long maxPartitionBytes;

    ChecksumJob(
        RecordCodec codec,
        RowNumbering numbering,
        ValueEquivalence equivalence,
        long maxPartitionBytes) {
      this.codec = codec;
      this.numbering = numbering;
      this.equivalence = equivalence;
      this.maxPartitionBytes = maxPartitionBytes;
    }

    @Override
    PartitionSummary computePartition(int partitionIndex, Iterator<Object> records) {
      PartitionSummary summary = new PartitionSummary();
      if (records.hasNext()) {
        summary.checksums = new long[BUCKET_COUNT];
      }
      boolean isExact = equivalence.isExact();
      long collectedBytes = 0;
      while (records.hasNext()) {
        Object record = records.next();
        long rowNumber = numbering.getRowNumber(partitionIndex, summary.rowCount++);
        CompositeValue row = RowNumbering.addRowNumber(codec.normalizeRecord(record), rowNumber);
        long exactHash = ValueEquivalence.EXACT.hashValue(row);
        long groupHash = isExact ? exactHash : equivalence.hashValue(row);
        summary.checksums[getBucketIndex(groupHash)] += exactHash;
        if (summary.serializedRows != null) {
          byte[] serialized = codec.serializeRecord(record);
          summary.serializedRows.add(serialized);
          collectedBytes += serialized.length + ROW_OVERHEAD_BYTES;
          if (collectedBytes > maxPartitionBytes) {
            summary.serializedRows = null;
          }
        }
      }
      return summary;
    }
  }
}
