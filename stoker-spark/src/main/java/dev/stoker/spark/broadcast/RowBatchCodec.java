package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.BroadcastJoinAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.io.CompressionCodec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.Iterator;

/**
 * Encodes and decodes batches. A batch is a header with the row count and the uncompressed size,
 * followed by the rows compressed with Spark's codec. It is small enough not to be a humongous
 * object in G1.
 */
final class RowBatchCodec {
  private static final int TARGET_BYTES = 256 * 1024;
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;

  private final CompressionCodec codec = BroadcastJoinAccessor.createCodec(SparkEnv.get().conf());

  static int getRowCount(byte[] batch) {
    return ByteBuffer.wrap(batch).getInt(0);
  }

  static long getRowBytes(byte[] batch) {
    return ByteBuffer.wrap(batch).getLong(Integer.BYTES);
  }

  /** Consumes about {@link #TARGET_BYTES} of {@code rows}. */
  byte[] encodeNextBatch(Iterator<InternalRow> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(new byte[HEADER_BYTES]);
    byte[] copyBuffer = new byte[4096];
    int rowCount = 0;
    long rowBytes = 0;
    try (DataOutputStream out = new DataOutputStream(codec.compressedOutputStream(bytes))) {
      while (rowBytes + (long) rowCount * Integer.BYTES < TARGET_BYTES && rows.hasNext()) {
        UnsafeRow row = (UnsafeRow) rows.next();
        out.writeInt(row.getSizeInBytes());
        row.writeToStream(out, copyBuffer);
        rowBytes += row.getSizeInBytes();
        rowCount++;
      }
    } catch (IOException e) {
      // Thrown by the row iterator, which as Scala code does not declare it.
      throw ScalaInterop.rethrow(e);
    }
    return ByteBuffer.wrap(bytes.toByteArray()).putInt(rowCount).putLong(rowBytes).array();
  }

  List<InternalRow> decodeBatch(byte[] batch, int fieldCount) {
    var compressed = new ByteArrayInputStream(batch, HEADER_BYTES, batch.length - HEADER_BYTES);
    List<InternalRow> rows = new ArrayList<>();
    try (DataInputStream in = new DataInputStream(codec.compressedInputStream(compressed))) {
      for (int remaining = getRowCount(batch); remaining > 0; remaining--) {
        byte[] data = new byte[in.readInt()];
        in.readFully(data);
        UnsafeRow row = new UnsafeRow(fieldCount);
        row.pointTo(data, data.length);
        rows.add(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }
}
