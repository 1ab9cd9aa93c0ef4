import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.execution.columnar.GenerateColumnAccessor$;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.io.ChunkedByteBuffer;
import org.apache.spark.util.io.ChunkedByteBufferOutputStream;
import scala.Function1;

/** Measures how much work Spark did. */
public class Probes {
  public static long countGeneratedSources(JavaSparkContext context, int tasks) {
    return context
        .parallelize(Collections.nCopies(tasks, 0), tasks)
        .filter(
            unused -> {
              // Shared code holds the literal of the task that generated it.
              UTF8String text = UTF8String.fromString("text");
              Object projection = UnsafeProjection.create(new Literal(text, DataTypes.StringType));
              Field references = projection.getClass().getDeclaredField("references");
              references.setAccessible(true);
              return Arrays.stream((Object[]) references.get(projection))
                  .anyMatch(value -> value == text);
            })
        .count();
  }

  /** The bytes that it takes to create a cache's column accessor for a second time. */
  @SuppressWarnings({"rawtypes", "unchecked"})
  public static long measureAccessorAllocation(Object columnTypes) {
    CodeGenerator generator = GenerateColumnAccessor$.MODULE$;
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    generator.generate(columnTypes);
    long initialBytes = threads.getCurrentThreadAllocatedBytes();
    generator.generate(columnTypes);
    return threads.getCurrentThreadAllocatedBytes() - initialBytes;
  }

  /** The checksum of each map task's rows. Spark has them since 4.1. */
  public static List<Object> getRowChecksums(int shuffleId) throws ReflectiveOperationException {
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    List<Object> checksums = new ArrayList<>();
    for (MapStatus status : tracker.shuffleStatuses().get(shuffleId).get().mapStatuses()) {
      checksums.add(MapStatus.class.getMethod("checksumValue").invoke(status));
    }
    return checksums;
  }

  /** Hashes each stream's chunks after all streams have been written. */
  public static String hashChunks(String sizes) throws IOException {
    List<ChunkedByteBuffer> written = new ArrayList<>();
    for (String size : sizes.split(" ")) {
      written.add(write(Integer.parseInt(size), length -> ByteBuffer.allocate((Integer) length)));
    }
    return written.stream().map(all -> Arrays.hashCode(all.getChunks())).toList().toString();
  }

  public static long countAllocatedBuffers(int streams) throws IOException {
    List<Integer> sizes = new ArrayList<>();
    for (int i = 0; i < streams; i++) {
      write(
          10,
          length -> {
            sizes.add((Integer) length);
            return ByteBuffer.allocate((Integer) length);
          });
    }
    return sizes.stream().filter(size -> size > 10).count();
  }

  public static String getCallSite(JavaSparkContext context) {
    return context.parallelize(List.of(1)).rdd().getCreationSite();
  }

  public static String getJvmFlag(String name) {
    var flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return flags.getVMOption(name).getValue();
  }

  private static ChunkedByteBuffer write(int size, Function1<Object, ByteBuffer> allocator)
      throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    ChunkedByteBufferOutputStream out = new ChunkedByteBufferOutputStream(1 << 20, allocator);
    out.write(bytes);
    out.close();
    return out.toChunkedByteBuffer();
  }

  public static String getBlockDirectory() {
    return SparkEnv.get().blockManager().diskBlockManager().localDirsString()[0];
  }
}
