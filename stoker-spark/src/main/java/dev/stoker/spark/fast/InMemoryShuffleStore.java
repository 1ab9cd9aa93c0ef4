package dev.stoker.spark.fast;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import dev.stoker.core.Bytes;
import dev.stoker.spark.compat.ShuffleWriterAccessor;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Checksum;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.buffer.NioManagedBuffer;
import org.apache.spark.shuffle.api.ShuffleExecutorComponents;
import org.apache.spark.shuffle.api.ShuffleMapOutputWriter;
import org.apache.spark.shuffle.checksum.ShuffleChecksumSupport;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleExecutorComponents;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockId;

/**
 * Holds the output of {@link InMemoryShuffleWriter} for one context. It has no switch, since what
 * was written must stay readable.
 */
@AlwaysEnabled
@PartOfFeature(InMemoryShuffleWriter.class)
final class InMemoryShuffleStore {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record MapOutput(byte[] data, int[] offsets, ShuffleExecutorComponents storage) {
    long estimateHeapBytes() {
      return data.length + 4L * offsets.length + 200;
    }
  }

  private static final String RESOLVER = "org.apache.spark.shuffle.IndexShuffleBlockResolver";
  private static final long MAX_STORED_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 128, 32 * Bytes.MB);

  private final Map<ShuffleBlockId, MapOutput> outputs = new ConcurrentHashMap<>();
  private long storedBytes;

  /** Set once the blocks on disk have been listed. From then on every output is a file. */
  private boolean filesRequested;

  private InMemoryShuffleStore() {}

  static InMemoryShuffleStore getCurrent() {
    return StokerRuntime.getContextState()
        .get(InMemoryShuffleStore.class, InMemoryShuffleStore::new);
  }

  /** Keeps a task's output in memory up to the store's limit, and otherwise writes it to files. */
  void put(Object writer, byte[] data, long[] lengths) throws IOException {
    int shuffleId = ShuffleWriterAccessor.getShuffleId(writer);
    long mapId = ShuffleWriterAccessor.getMapId(writer);
    int[] offsets = new int[lengths.length + 1];
    for (int i = 0; i < lengths.length; i++) {
      offsets[i + 1] = offsets[i] + (int) lengths[i];
    }
    ShuffleExecutorComponents storage = ShuffleWriterAccessor.getComponents(writer);
    MapOutput output = new MapOutput(data, offsets, storage);
    ShuffleBlockId key = createKey(shuffleId, mapId);
    if (!tryKeepInMemory(key, output)) {
      writeFiles(key, output);
    }
  }

  private synchronized boolean tryKeepInMemory(ShuffleBlockId key, MapOutput output) {
    removeOutput(key);
    boolean fits =
        output.storage() instanceof LocalDiskShuffleExecutorComponents
            && !filesRequested
            && !hasCustomLocalDirectory()
            && storedBytes + output.estimateHeapBytes() <= MAX_STORED_BYTES;
    if (fits) {
      storedBytes += output.estimateHeapBytes();
      outputs.put(key, output);
    }
    return fits;
  }

  /** A suite that chooses Spark's local directory may look at the files in it. */
  private static boolean hasCustomLocalDirectory() {
    return SparkEnv.get().conf().contains("spark.local.dir")
        || System.getenv("SPARK_LOCAL_DIRS") != null;
  }

  /** Writes the data, index and checksum files that Spark's own writer would. */
  private static void writeFiles(ShuffleBlockId key, MapOutput output) throws IOException {
    int[] offsets = output.offsets();
    int partitionCount = offsets.length - 1;
    ShuffleChecksumSupport checksumSupport = new ShuffleChecksumSupport() {};
    Checksum[] checksums =
        checksumSupport.createPartitionChecksums(partitionCount, SparkEnv.get().conf());
    ShuffleMapOutputWriter writer =
        output.storage().createMapOutputWriter(key.shuffleId(), key.mapId(), partitionCount);
    for (int i = 0; i < partitionCount; i++) {
      int length = offsets[i + 1] - offsets[i];
      if (length > 0) {
        try (OutputStream out = writer.getPartitionWriter(i).openStream()) {
          out.write(output.data(), offsets[i], length);
        }
        if (checksums.length > 0) {
          checksums[i].update(output.data(), offsets[i], length);
        }
      }
    }
    writer.commitAllPartitions(checksumSupport.getChecksumValues(checksums));
  }

  @Hook(type = "org.apache.spark.storage.DiskBlockManager", before = "getAllFiles")
  static void flushOutputsBeforeListingFiles(Call call) throws IOException {
    getCurrent().moveOutputsToFiles();
  }

  private synchronized void moveOutputsToFiles() throws IOException {
    filesRequested = true;
    for (Map.Entry<ShuffleBlockId, MapOutput> entry : outputs.entrySet()) {
      writeFiles(entry.getKey(), entry.getValue());
      removeOutput(entry.getKey());
    }
  }

  @Hook(type = RESOLVER, before = "getBlockData")
  static void getBlockData(Call call) {
    Object block = call.getArgument(0);
    if (block instanceof ShuffleBlockId single) {
      setResultToPartitionBytes(
          call,
          createKey(single.shuffleId(), single.mapId()),
          single.reduceId(),
          single.reduceId() + 1);
    } else if (block instanceof ShuffleBlockBatchId batch) {
      setResultToPartitionBytes(
          call,
          createKey(batch.shuffleId(), batch.mapId()),
          batch.startReduceId(),
          batch.endReduceId());
    }
  }

  @Hook(type = RESOLVER, before = "removeDataByMap")
  static void removeDataByMap(Call call) {
    getCurrent().removeOutput(createKey(call.<Integer>getArgument(0), call.<Long>getArgument(1)));
  }

  private static void setResultToPartitionBytes(
      Call call, ShuffleBlockId key, int from, int until) {
    MapOutput output = getCurrent().outputs.get(key);
    if (output != null) {
      int start = output.offsets()[from];
      ByteBuffer bytes = ByteBuffer.wrap(output.data(), start, output.offsets()[until] - start);
      call.setResult(new NioManagedBuffer(bytes.slice()));
    }
  }

  private static ShuffleBlockId createKey(int shuffleId, long mapId) {
    return new ShuffleBlockId(shuffleId, mapId, 0);
  }

  private synchronized void removeOutput(ShuffleBlockId key) {
    MapOutput output = outputs.remove(key);
    if (output != null) {
      storedBytes -= output.estimateHeapBytes();
    }
  }
}
