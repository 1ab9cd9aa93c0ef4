package dev.stoker.spark.checkpoint;

import dev.stoker.spark.compat.RddLineageUtils;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.StokerRuntime;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.rdd.RDD;
import scala.Option;

/**
 * Truncates RDD lineage for the plan guard. Each checkpoint that it writes is removed when its RDD
 * is garbage collected, or when the context stops.
 */
public final class LineageTruncator {
  private final Map<Path, FileSystem> fileSystemsByCheckpoint = new ConcurrentHashMap<>();

  /** A holder, so that the cleaner's thread starts with the first checkpoint. */
  private static final class CleanerHolder {
    static final Cleaner CLEANER = Cleaner.create();
  }

  private LineageTruncator() {}

  /** Returns the truncator of the running context. */
  public static LineageTruncator getInstance() {
    return StokerRuntime.getContextState().get(LineageTruncator.class, LineageTruncator::new);
  }

  /**
   * Returns an RDD with the same partitions, whose tasks omit the lineage of {@code rdd}. May run a
   * job.
   */
  public <T> RDD<T> truncate(RDD<T> rdd) {
    Optional<Path> parent = findCheckpointParentDirectory(rdd.context());
    if (parent.isPresent()) {
      Path directory = new Path(parent.get(), "stoker-" + UUID.randomUUID());
      try {
        fileSystemsByCheckpoint.put(
            directory, directory.getFileSystem(rdd.context().hadoopConfiguration()));
        RDD<T> checkpointed = RddLineageUtils.writeCheckpoint(rdd, directory.toString());
        CleanerHolder.CLEANER.register(checkpointed, () -> removeCheckpoint(directory));
        return checkpointed;
      } catch (IOException | SparkException e) {
        removeCheckpoint(directory);
        if (e instanceof SparkException failure && RddLineageUtils.isCancellation(failure)) {
          throw ScalaInterop.rethrow(e);
        }
        // If the user's query caused the failure, the next job raises it again.
        StokerRuntime.logNote(
            "Stoker could not checkpoint a loop in "
                + parent.get()
                + ", so it truncates the lineage with a shuffle.");
      }
    }
    return RddLineageUtils.shuffleToSamePartitions(rdd);
  }

  void removeAllCheckpoints() {
    fileSystemsByCheckpoint.keySet().forEach(this::removeCheckpoint);
  }

  private static Optional<Path> findCheckpointParentDirectory(SparkContext context) {
    if (context.conf().getBoolean("spark.io.encryption.enabled", false)) {
      // Spark encrypts shuffle files, and not checkpoints.
      return Optional.empty();
    }
    if (context.isLocal()) {
      return Optional.of(new Path(new File(context.env().driverTmpDir().get()).toURI()));
    }
    Option<String> checkpointDirectory = context.getCheckpointDir();
    if (checkpointDirectory.isEmpty()) {
      StokerRuntime.logNote(
          "Stoker has cut a loop's plan, but its lineage still grows: call setCheckpointDir() with"
              + " a directory that every executor can access.");
      return Optional.empty();
    }
    return Optional.of(new Path(checkpointDirectory.get()));
  }

  /**
   * Synchronized, so that {@link #removeAllCheckpoints} waits for a removal on the cleaner's
   * thread.
   */
  private synchronized void removeCheckpoint(Path directory) {
    FileSystem fileSystem = fileSystemsByCheckpoint.get(directory);
    if (fileSystem == null) {
      return;
    }
    try {
      fileSystem.delete(directory, true);
    } catch (IOException e) {
      StokerRuntime.logNote("Stoker could not remove its checkpoint " + directory + ": " + e);
    }
    fileSystemsByCheckpoint.remove(directory);
  }
}
