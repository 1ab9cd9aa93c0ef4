package dev.stoker.spark.checkpoint;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.RddLineageUtils;
import dev.stoker.spark.run.StokerRuntime;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Removes the checkpoints that one context wrote.
 *
 * <p>{@code setCheckpointDir} creates a directory with a random name, so its {@code rdd-N}
 * subdirectories belong to this context. Nothing else is removed.
 */
public final class CheckpointCleaner extends SparkListener {
  private static final String CLEAN_CHECKPOINTS_KEY =
      "spark.cleaner.referenceTracking.cleanCheckpoints";
  private static final String BATCH_TIME_PROPERTY = "spark.streaming.internal.batchTime";

  /** The cleaner of the running context. Guarded by the class lock. */
  private static final class State {
    @Nullable CheckpointCleaner cleaner;
  }

  private final SparkContext context;
  private final boolean isSparkKeySetByUser;
  private final Set<String> directories = new HashSet<>();

  /** Defers the removal, so that no test can observe it. If null, removal is immediate. */
  private final @Nullable Executor deferredExecutor;

  private boolean isEnabled;

  private CheckpointCleaner(SparkContext context, @Nullable Executor afterTestsExecutor) {
    boolean isAuto = StokerRuntime.getSettings().isAuto(Setting.CLEAN_CHECKPOINTS);
    this.context = context;
    this.isSparkKeySetByUser = context.conf().contains(CLEAN_CHECKPOINTS_KEY);
    this.deferredExecutor = isAuto ? afterTestsExecutor : null;
    this.isEnabled =
        StokerRuntime.getSettings().isEnabled(Setting.CLEAN_CHECKPOINTS)
            && (!isAuto || afterTestsExecutor != null)
            && context.conf().getBoolean(CLEAN_CHECKPOINTS_KEY, true);
  }

  public static synchronized void start(
      SparkContext context, @Nullable Executor afterTestsExecutor) {
    CheckpointCleaner cleaner = new CheckpointCleaner(context, afterTestsExecutor);
    getState().cleaner = cleaner;
    if (cleaner.isEnabled) {
      if (cleaner.deferredExecutor == null) {
        // Spark then removes a checkpoint when its RDD is garbage collected.
        context.conf().set(CLEAN_CHECKPOINTS_KEY, "true");
      }
      context.addSparkListener(cleaner);
    }
  }

  /** Call after the context's last job has ended. */
  public static synchronized void stop() {
    LineageTruncator.getInstance().removeAllCheckpoints();
    CheckpointCleaner cleaner = getState().cleaner;
    if (cleaner != null) {
      cleaner.removeAllCheckpoints();
    }
  }

  @Override
  public synchronized void onJobStart(SparkListenerJobStart job) {
    recordCheckpointDirectory();
    Properties properties = job.properties();
    if (isEnabled && properties != null && properties.containsKey(BATCH_TIME_PROPERTY)) {
      // A DStream restarts from RDD checkpoints, perhaps in a later context.
      isEnabled = false;
      if (!isSparkKeySetByUser) {
        context.conf().remove(CLEAN_CHECKPOINTS_KEY);
        RddLineageUtils.cancelCheckpointCleanup(context);
      }
    }
  }

  private static State getState() {
    return StokerRuntime.getContextState().get(State.class, State::new);
  }

  private void recordCheckpointDirectory() {
    Option<String> directory = context.getCheckpointDir();
    if (directory.isDefined()) {
      directories.add(directory.get());
    }
  }

  private synchronized void removeAllCheckpoints() {
    if (!isEnabled) {
      return;
    }
    recordCheckpointDirectory();
    Configuration hadoopConf = context.hadoopConfiguration();
    for (String directory : directories) {
      Runnable removal = () -> tryRemoveCheckpoints(directory, hadoopConf);
      if (deferredExecutor == null) {
        removal.run();
      } else {
        deferredExecutor.execute(removal);
      }
    }
  }

  private static void tryRemoveCheckpoints(String directory, Configuration hadoopConf) {
    try {
      removeCheckpoints(new Path(directory), hadoopConf);
    } catch (FileNotFoundException e) {
      // The suite removed its temporary directory itself.
    } catch (IOException e) {
      StokerRuntime.logNote("Stoker could not remove the checkpoints in " + directory + ": " + e);
    }
  }

  private static void removeCheckpoints(Path directory, Configuration hadoopConf)
      throws IOException {
    FileSystem fileSystem = directory.getFileSystem(hadoopConf);
    for (FileStatus entry : fileSystem.listStatus(directory)) {
      if (entry.isDirectory() && entry.getPath().getName().matches("rdd-\\d+")) {
        fileSystem.delete(entry.getPath(), true);
      }
    }
    if (fileSystem.listStatus(directory).length == 0) {
      fileSystem.delete(directory, false);
    }
  }
}
