package dev.stoker.compare.engine;

import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.MultisetMatcher;
import dev.stoker.compare.value.ToleranceInterval;
import dev.stoker.compare.value.UnmatchedRows;
import dev.stoker.compare.value.ValueEquivalence;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Locale;
import java.util.NoSuchElementException;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.reflect.ClassTag$;

/**
 * Matches the rows of the selected {@code buckets} in Spark tasks. A shuffle sorts them so that
 * rows that may be equal are adjacent. A task then holds only one run of rows with overlapping
 * tolerance intervals, or one batch of short runs, in memory at a time.
 */
record DistributedRowMatcher(
    RecordCodec actualCodec,
    RecordCodec expectedCodec,
    ValueEquivalence equivalence,
    BitSet buckets)
    implements Serializable {
  private static final int MAX_RUN_LENGTH = 200_000;
  private static final int ROWS_PER_TASK = 250_000;
  private static final int MAX_TASK_COUNT = 200;
  private static final int MIN_BATCH_SIZE = 1024;

  // Indexes into a shuffle key. It is a long[] because Spark then selects its fastest serializer.
  private static final int GROUP_HASH = 0;
  private static final int INTERVAL_CENTER = 1;
  private static final int IS_ACTUAL = 2;
  private static final int ROW_NUMBER = 3;

  /**
   * Returns the shuffle key and the bytes of each record of {@code input} in the selected buckets.
   * Call it inside {@link ComparisonInput#runInActionExecutionContext} of both inputs.
   */
  JavaRDD<Tuple2<long[], byte[]>> keyBucketRecordsForShuffle(
      ComparisonInput input, boolean isActual, RowNumbering numbering) {
    Function2<Integer, Iterator<Object>, Iterator<Tuple2<long[], byte[]>>> selectInPartition =
        (partitionIndex, records) ->
            new KeyedRecordIterator(this, isActual, numbering, partitionIndex, records);
    return JavaRDD.fromRDD(input.getRecords(), ClassTag$.MODULE$.AnyRef())
        .mapPartitionsWithIndex(selectInPartition, false);
  }

  /**
   * Shuffles and matches {@code keyedRecords}.
   *
   * @param totalRowCount the number of rows of both inputs, in all buckets
   */
  UnmatchedRows findUnmatchedRows(
      JavaRDD<Tuple2<long[], byte[]>> keyedRecords,
      long totalRowCount,
      ComparisonSettings settings) {
    long estimatedRowCount = totalRowCount * buckets.cardinality() / BucketChecksums.BUCKET_COUNT;
    int taskCount = (int) Math.min(MAX_TASK_COUNT, 1 + estimatedRowCount / ROWS_PER_TASK);
    var sorted =
        new JavaPairRDD<long[], byte[]>(
                keyedRecords.rdd(),
                ClassTag$.MODULE$.apply(long[].class),
                ClassTag$.MODULE$.apply(byte[].class))
            .repartitionAndSortWithinPartitions(
                new GroupHashPartitioner(taskCount), new ShuffleKeyComparator());
    UnmatchedRows unmatched = new UnmatchedRows();
    for (PartitionResult result : new MatchJob(this).collectResults(sorted.rdd(), settings)) {
      if (result.exceededRunLength) {
        throw new InputValidationException(
            String.format(
                Locale.ROOT,
                "More than %,d distinct rows are equal in every exact column and within the"
                    + " tolerance (absolute %s, relative %s, time %s) of an adjacent row; specify a"
                    + " key column or lower the tolerance.",
                MAX_RUN_LENGTH,
                equivalence.absoluteTolerance(),
                equivalence.relativeTolerance(),
                equivalence.timeTolerance()));
      }
      unmatched.mergeFrom(result.unmatched);
    }
    return unmatched;
  }

  private RecordCodec getCodec(boolean isActual) {
    return isActual ? actualCodec : expectedCodec;
  }

  private record PartitionResult(UnmatchedRows unmatched, boolean exceededRunLength)
      implements Serializable {}

  private static final class MatchJob
      extends PartitionJob<Tuple2<long[], byte[]>, PartitionResult> {
    private static final long serialVersionUID = 1;

    private final DistributedRowMatcher matcher;

    MatchJob(DistributedRowMatcher matcher) {
      this.matcher = matcher;
    }

    @Override
    PartitionResult computePartition(
        int partitionIndex, scala.collection.Iterator<Tuple2<long[], byte[]>> records) {
      UnmatchedRows unmatched = new UnmatchedRows();
      MultisetMatcher batch = new MultisetMatcher(matcher.equivalence);
      long runGroupHash = 0;
      double runUpperBound = Double.NEGATIVE_INFINITY;
      while (records.hasNext()) {
        Tuple2<long[], byte[]> record = records.next();
        long[] key = record._1();
        boolean isActual = key[IS_ACTUAL] == 1;
        CompositeValue row =
            RowNumbering.addRowNumber(
                matcher.getCodec(isActual).deserializeRow(record._2()), key[ROW_NUMBER]);
        ToleranceInterval interval = new ToleranceInterval(row, matcher.equivalence);
        boolean startsNewRun =
            key[GROUP_HASH] != runGroupHash || interval.getCenter() > runUpperBound;
        if (startsNewRun) {
          runGroupHash = key[GROUP_HASH];
          runUpperBound = interval.getUpperBound();
          if (batch.getDistinctValueCount() >= MIN_BATCH_SIZE) {
            unmatched.addRows(batch.drainUnmatched());
          }
        }
        runUpperBound = Math.max(runUpperBound, interval.getUpperBound());
        batch.addValue(isActual, row);
        if (batch.getDistinctValueCount() > MAX_RUN_LENGTH + MIN_BATCH_SIZE) {
          return new PartitionResult(unmatched, true);
        }
      }
      unmatched.addRows(batch.drainUnmatched());
      return new PartitionResult(unmatched, false);
    }
  }

  private static final class KeyedRecordIterator implements Iterator<Tuple2<long[], byte[]>> {
    private final DistributedRowMatcher matcher;
    private final boolean isActual;
    private final RowNumbering numbering;
    private final int partitionIndex;
    private final Iterator<Object> records;
    private long recordIndex;
    private @Nullable Tuple2<long[], byte[]> nextRecord;

    KeyedRecordIterator(
        DistributedRowMatcher matcher,
        boolean isActual,
        RowNumbering numbering,
        int partitionIndex,
        Iterator<Object> records) {
      this.matcher = matcher;
      this.isActual = isActual;
      this.numbering = numbering;
      this.partitionIndex = partitionIndex;
      this.records = records;
    }

    @Override
    public boolean hasNext() {
      RecordCodec codec = matcher.getCodec(isActual);
      while (nextRecord == null && records.hasNext()) {
        Object record = records.next();
        long rowNumber = numbering.getRowNumber(partitionIndex, recordIndex++);
        CompositeValue row = RowNumbering.addRowNumber(codec.normalizeRecord(record), rowNumber);
        long groupHash = matcher.equivalence.hashValue(row);
        if (matcher.buckets.get(BucketChecksums.getBucketIndex(groupHash))) {
          double center = new ToleranceInterval(row, matcher.equivalence).getCenter();
          long[] key = {groupHash, Double.doubleToLongBits(center), isActual ? 1 : 0, rowNumber};
          nextRecord = new Tuple2<>(key, codec.serializeRecord(record));
        }
      }
      return nextRecord != null;
    }

    @Override
    public Tuple2<long[], byte[]> next() {
      Tuple2<long[], byte[]> record = hasNext() ? nextRecord : null;
      if (record == null) {
        throw new NoSuchElementException();
      }
      nextRecord = null;
      return record;
    }
  }

  private static final class GroupHashPartitioner extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitionCount;

    GroupHashPartitioner(int partitionCount) {
      this.partitionCount = partitionCount;
    }

    @Override
    public int numPartitions() {
      return partitionCount;
    }

    @Override
    public int getPartition(Object key) {
      return Math.floorMod(((long[]) key)[GROUP_HASH], partitionCount);
    }
  }

  private static final class ShuffleKeyComparator implements Comparator<long[]>, Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public int compare(long[] left, long[] right) {
      return left[GROUP_HASH] != right[GROUP_HASH]
          ? Long.compare(left[GROUP_HASH], right[GROUP_HASH])
          : Double.compare(
              Double.longBitsToDouble(left[INTERVAL_CENTER]),
              Double.longBitsToDouble(right[INTERVAL_CENTER]));
    }
  }
}
