package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Bytes;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.ShuffleWriterAccessor;
import dev.stoker.spark.run.EnabledBy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.TempShuffleBlockId;
import scala.Product2;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Spark writes a file for each of a task's 200 partitions and then concatenates them. For a task
 * with few rows, this produces the same bytes in memory, so AQE sees the same sizes.
 */
@EnabledBy(Setting.SHUFFLES)
final class InMemoryShuffleWriter {
  private static final long MAX_TASK_BYTES = Bytes.MB;
  private static final int HEAP_PER_ROW = 100;
  private static final ClassTag<Object> ANY = ClassTag$.MODULE$.Any();
  private static final BlockId ANY_SHUFFLE_BLOCK = new TempShuffleBlockId(new UUID(0, 0));

  private InMemoryShuffleWriter() {}

  @Hook(type = "org.apache.spark.shuffle.sort.BypassMergeSortShuffleWriter", before = "write")
  static void write(Call call) throws IOException {
    Object writer = call.getTarget();
    Serializer serializer = ShuffleWriterAccessor.getSerializer(writer);
    // Only SQL rows can be copied, and only a local executor never serves its files remotely.
    if (!(serializer instanceof UnsafeRowSerializer)
        || !LocalModeDetector.isLocalContextRunning()) {
      return;
    }
    BufferedRows rows = new BufferedRows(call.getArgument(0));
    // The iterator replays its buffer, so Spark's writer still sees every row if it runs.
    call.setArgument(0, rows);
    try {
      if (!rows.tryBufferAllRows(MAX_TASK_BYTES)) {
        return;
      }
    } catch (Throwable queryFailure) {
      call.setError(queryFailure);
      return;
    }
    writePartitions(writer, serializer.newInstance(), rows.buffered);
    call.setResult(null);
  }

  private static void writePartitions(
      Object writer, SerializerInstance serializer, List<Product2<Object, UnsafeRow>> rows)
      throws IOException {
    long startNanos = System.nanoTime();
    Partitioner partitioner = ShuffleWriterAccessor.getPartitioner(writer);
    List<Product2<Object, UnsafeRow>> sorted = new ArrayList<>(rows);
    sorted.sort(Comparator.comparingInt(row -> partitioner.getPartition(row._1())));
    long[] lengths = new long[partitioner.numPartitions()];
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    for (int next = 0; next < sorted.size(); ) {
      int partition = partitioner.getPartition(sorted.get(next)._1());
      int start = data.size();
      OutputStream compressed =
          SparkEnv.get().serializerManager().wrapStream(ANY_SHUFFLE_BLOCK, data);
      try (SerializationStream out = serializer.serializeStream(compressed)) {
        do {
          out.writeKey(sorted.get(next)._1(), ANY).writeValue(sorted.get(next)._2(), ANY);
        } while (++next < sorted.size()
            && partitioner.getPartition(sorted.get(next)._1()) == partition);
        // Spark flushes both streams, which changes the output of some codecs.
        out.flush();
        compressed.flush();
      }
      lengths[partition] = (long) data.size() - start;
    }
    InMemoryShuffleStore.getCurrent().put(writer, data.toByteArray(), lengths);
    for (Product2<Object, UnsafeRow> row : sorted) {
      ShuffleWriterAccessor.updateRowChecksum(
          writer, partitioner.getPartition(row._1()), row._1(), row._2());
    }
    ShuffleWriterAccessor.setResult(writer, lengths);
    ShuffleWriteMetricsReporter metrics = ShuffleWriterAccessor.getWriteMetrics(writer);
    metrics.incRecordsWritten(rows.size());
    metrics.incBytesWritten(data.size());
    metrics.incWriteTime(System.nanoTime() - startNanos);
  }

  /** A task's rows, of which the first are buffered. */
  private static final class BufferedRows extends AbstractIterator<Product2<Object, UnsafeRow>> {
    final List<Product2<Object, UnsafeRow>> buffered = new ArrayList<>();
    private final Iterator<Product2<Object, UnsafeRow>> source;
    private int replayIndex;

    BufferedRows(Iterator<Product2<Object, UnsafeRow>> all) {
      source = all;
    }

    boolean tryBufferAllRows(long bytes) {
      for (long bufferedBytes = 0; bufferedBytes < bytes; ) {
        if (!source.hasNext()) {
          return true;
        }
        Product2<Object, UnsafeRow> row = source.next();
        buffered.add(new Tuple2<>(row._1(), row._2().copy()));
        bufferedBytes += row._2().getSizeInBytes() + HEAP_PER_ROW;
      }
      return false;
    }

    @Override
    public boolean hasNext() {
      return replayIndex < buffered.size() || source.hasNext();
    }

    @Override
    public Product2<Object, UnsafeRow> next() {
      return replayIndex < buffered.size() ? buffered.get(replayIndex++) : source.next();
    }
  }
}
