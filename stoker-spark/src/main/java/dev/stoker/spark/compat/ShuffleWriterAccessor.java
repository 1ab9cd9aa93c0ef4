package dev.stoker.spark.compat;

import java.util.Arrays;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.api.ShuffleExecutorComponents;
import org.jspecify.annotations.Nullable;

/** The private state of a {@code BypassMergeSortShuffleWriter}, and its row checksums. */
public final class ShuffleWriterAccessor {
  private static final String WRITER = "org.apache.spark.shuffle.sort.BypassMergeSortShuffleWriter";
  private static final String STATUS = "org.apache.spark.scheduler.MapStatus$";
  private static final String SQL_ROW_CHECKSUM =
      "org.apache.spark.sql.catalyst.expressions.UnsafeRowChecksum";
  private static final String ROW_CHECKSUM_VERSIONS = "4\\.[1-9]";
  private static final ReflectiveSparkMember SHUFFLE_ID =
      ReflectiveSparkMember.field("shuffleId", WRITER);
  private static final ReflectiveSparkMember MAP_ID = ReflectiveSparkMember.field("mapId", WRITER);
  private static final ReflectiveSparkMember SERIALIZER =
      ReflectiveSparkMember.field("serializer", WRITER);
  private static final ReflectiveSparkMember PARTITIONER =
      ReflectiveSparkMember.field("partitioner", WRITER);
  private static final ReflectiveSparkMember WRITE_METRICS =
      ReflectiveSparkMember.field("writeMetrics", WRITER);
  private static final ReflectiveSparkMember COMPONENTS =
      ReflectiveSparkMember.field("shuffleExecutorComponents", WRITER);
  private static final ReflectiveSparkMember PARTITION_LENGTHS =
      ReflectiveSparkMember.field("partitionLengths", WRITER);
  private static final ReflectiveSparkMember MAP_STATUS =
      ReflectiveSparkMember.field("mapStatus", WRITER);
  private static final ReflectiveSparkMember ROW_CHECKSUMS =
      ReflectiveSparkMember.field("rowBasedChecksums", WRITER).onlyOn(ROW_CHECKSUM_VERSIONS);
  private static final ReflectiveSparkMember GET_AGGREGATED_CHECKSUM =
      ReflectiveSparkMember.method("getAggregatedChecksumValue", 0, WRITER)
          .onlyOn(ROW_CHECKSUM_VERSIONS);
  private static final ReflectiveSparkMember UPDATE_ROW_CHECKSUM =
      ReflectiveSparkMember.method(
              "update", 2, "org.apache.spark.shuffle.checksum.RowBasedChecksum")
          .onlyOn(ROW_CHECKSUM_VERSIONS);
  private static final ReflectiveSparkMember CREATE_ROW_CHECKSUMS =
      ReflectiveSparkMember.method("createUnsafeRowChecksums", 1, SQL_ROW_CHECKSUM)
          .onlyOn(ROW_CHECKSUM_VERSIONS);
  private static final ReflectiveSparkMember CREATE_STATUS =
      ReflectiveSparkMember.method("apply", 3, STATUS).onlyOn("3|4\\.0");
  private static final ReflectiveSparkMember CREATE_STATUS_WITH_CHECKSUM =
      ReflectiveSparkMember.method("apply", 4, STATUS).onlyOn(ROW_CHECKSUM_VERSIONS);

  private ShuffleWriterAccessor() {}

  public static int getShuffleId(Object writer) {
    return SHUFFLE_ID.get(writer);
  }

  public static long getMapId(Object writer) {
    return MAP_ID.get(writer);
  }

  public static Serializer getSerializer(Object writer) {
    return SERIALIZER.get(writer);
  }

  public static Partitioner getPartitioner(Object writer) {
    return PARTITIONER.get(writer);
  }

  public static ShuffleWriteMetricsReporter getWriteMetrics(Object writer) {
    return WRITE_METRICS.get(writer);
  }

  public static ShuffleExecutorComponents getComponents(Object writer) {
    return COMPONENTS.get(writer);
  }

  public static boolean isSqlRowChecksumArray(@Nullable Object[] array) {
    return array.getClass().getName().endsWith(".RowBasedChecksum;")
        && array.length > 0
        && Arrays.stream(array)
            .allMatch(
                element ->
                    element != null && element.getClass().getName().equals(SQL_ROW_CHECKSUM));
  }

  public static Object createSqlRowChecksums(int partitionCount) {
    return CREATE_ROW_CHECKSUMS.invoke(null, partitionCount);
  }

  /** Adds a row to its partition's order-independent checksum, if the shuffle computes those. */
  public static void updateRowChecksum(
      Object writer, int partitionIndex, Object key, Object value) {
    if (ROW_CHECKSUMS.exists()) {
      Object[] checksums = ROW_CHECKSUMS.get(writer);
      if (checksums.length > 0) {
        UPDATE_ROW_CHECKSUM.invoke(checksums[partitionIndex], key, value);
      }
    }
  }

  /** Sets the partition lengths, and the map status that the task returns. */
  public static void setResult(Object writer, long[] partitionLengths) {
    Object serverId = SparkEnv.get().blockManager().shuffleServerId();
    long mapId = getMapId(writer);
    Object status =
        GET_AGGREGATED_CHECKSUM.exists()
            ? CREATE_STATUS_WITH_CHECKSUM.invoke(
                MapStatus$.MODULE$,
                serverId,
                partitionLengths,
                mapId,
                GET_AGGREGATED_CHECKSUM.<Long>invoke(writer))
            : CREATE_STATUS.invoke(MapStatus$.MODULE$, serverId, partitionLengths, mapId);
    PARTITION_LENGTHS.set(writer, partitionLengths);
    MAP_STATUS.set(writer, status);
  }
}
