package dev.stoker.spark.compat;

import java.io.IOException;
import org.apache.spark.CleanCheckpoint;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ReliableCheckpointRDD$;

/** Operations for truncating RDD lineage that Spark's public API lacks. */
public final class RddLineageUtils {
  private RddLineageUtils() {}

  /**
   * Checkpoints {@code rdd} into a new {@code directory}, and returns an RDD that reads it. Does
   * not modify {@code rdd}.
   */
  public static <T> RDD<T> writeCheckpoint(RDD<T> rdd, String directory)
      throws IOException, SparkException {
    return ReliableCheckpointRDD$.MODULE$.writeRDDToCheckpointDirectory(
        rdd, directory, -1, rdd.elementClassTag());
  }

  /** Shuffles {@code rdd} so that each element stays in its partition. */
  public static <T> RDD<T> shuffleToSamePartitions(RDD<T> rdd) {
    // An element's unique id modulo the partition count is its partition index. This uses only
    // Spark's functions, since an executor may lack Stoker's classes.
    JavaRDD<T> items = rdd.toJavaRDD();
    HashPartitioner partitioner = new HashPartitioner(rdd.getNumPartitions());
    return items.zipWithUniqueId().values().zip(items).partitionBy(partitioner).values().rdd();
  }

  /** Before Spark 4 a cancelled job differs from a failed one only in its message. */
  public static boolean isCancellation(SparkException failure) {
    return failure.getCause() == null && String.valueOf(failure.getMessage()).contains("cancelled");
  }

  /**
   * Stops Spark's cleaner from removing existing checkpoints when their RDDs are garbage collected.
   */
  public static void cancelCheckpointCleanup(SparkContext context) {
    if (context.cleaner().isDefined()) {
      CleanupReferenceAccessor.getReferenceBuffer(context.cleaner().get())
          .removeIf(reference -> reference.task() instanceof CleanCheckpoint);
    }
  }
}
