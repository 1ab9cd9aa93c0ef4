package dev.stoker.spark.run;

import dev.stoker.bridge.Scope;
import dev.stoker.core.BuildTool;
import dev.stoker.core.Journal;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.TempDirectory;
import dev.stoker.spark.compat.ScalaInterop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * This JVM's view of the current test run. It exists only with the agent or a managed session.
 *
 * <p>The run directory and the journal belong to the run state. The fields of this class outlive a
 * run, so a reference stays valid after {@link #switchToRunDirectory}.
 */
public final class TestRun {
  /** Spark runs its shutdown hooks in descending priority, and stops the context at 50. */
  private static final int PRIORITY_AFTER_SPARK = 0;

  private final List<Runnable> afterTestsTasks = new ArrayList<>();
  private volatile boolean hasTests;
  private volatile @Nullable SparkContext context;
  private volatile @Nullable TempDirectory tempDirectory;

  private TestRun() {}

  /** Starts a run, whose findings go to this JVM's journal in {@code directory}. */
  public static TestRun begin(RunDirectory directory) {
    StokerRuntime.replaceRunState(new JournalFindingWriter(directory));
    return get();
  }

  public static TestRun get() {
    if (!StokerRuntime.hasAgent()) {
      throw new IllegalStateException("There is no test run: Stoker's agent is not attached.");
    }
    return StokerRuntime.getJvmState().get(TestRun.class, TestRun::new);
  }

  /** Ends the current run of a warm JVM, and replaces the run state for {@code nextDirectory}. */
  public void switchToRunDirectory(RunDirectory nextDirectory) {
    getJournal().close();
    begin(nextDirectory);
  }

  public RunDirectory getRunDirectory() {
    return getSink().directory;
  }

  public Journal getJournal() {
    return getSink().journal;
  }

  public BuildTool getBuildTool() {
    return getSink().build.tool();
  }

  Path getProjectRoot() {
    return getSink().build.root();
  }

  /** Returns the running context, or null if there is none. */
  public @Nullable SparkContext getContext() {
    return context;
  }

  public void setContext(@Nullable SparkContext runningContext) {
    context = runningContext;
  }

  /** Returns this JVM's temporary directory, which is deleted when the JVM exits. */
  public synchronized Path getTempDirectory() throws IOException {
    TempDirectory directory = tempDirectory;
    if (directory == null) {
      TempDirectory.deleteAbandoned(TempDirectory.getSystemTempDirectory());
      TempDirectory created = new TempDirectory(TempDirectory.getSystemTempDirectory());
      ShutdownHookManager.addShutdownHook(
          PRIORITY_AFTER_SPARK, ScalaInterop.toFunction(() -> deleteDirectory(created)));
      tempDirectory = directory = created;
    }
    return directory.path();
  }

  /** Returns the directory of this run's warehouse and metastore. */
  public Path getCatalogStorageDirectory() throws IOException {
    return getTempDirectory().resolve("storage-" + getRunDirectory().path().getFileName());
  }

  public void recordThatTestsRan(Scope scope) {
    if (scope.isTest()) {
      hasTests = true;
    }
  }

  /** Runs {@code task} when the run ends, unless the JVM ran no test. */
  public synchronized void registerEndOfRunTask(Runnable task) {
    afterTestsTasks.add(task);
  }

  private synchronized BoxedUnit runEndOfRunTasks() {
    if (hasTests) {
      afterTestsTasks.forEach(Runnable::run);
    }
    afterTestsTasks.clear();
    return BoxedUnit.UNIT;
  }

  /** Call once, before any {@link #registerEndOfRunTask}. */
  public void registerShutdownHook() {
    ShutdownHookManager.addShutdownHook(
        PRIORITY_AFTER_SPARK + 1, ScalaInterop.toFunction(this::runEndOfRunTasks));
  }

  /**
   * Runs the {@link #registerEndOfRunTask} tasks, then deletes {@link #getCatalogStorageDirectory}.
   */
  public void runEndOfRunTasksAndDeleteStorage() throws IOException {
    runEndOfRunTasks();
    TempDirectory.deleteRecursively(getCatalogStorageDirectory());
  }

  /** Whether a path or URI is inside {@link #getTempDirectory}. */
  public boolean isInTempDirectory(String location) {
    TempDirectory directory = tempDirectory;
    if (directory == null) {
      return false;
    }
    var uri = new org.apache.hadoop.fs.Path(location).toUri();
    boolean isLocal = uri.getScheme() == null || uri.getScheme().equals("file");
    return isLocal && Path.of(uri.getPath()).normalize().startsWith(directory.path());
  }

  /**
   * Replaces the scope's later findings of each kind in {@code noteByKind} with that kind's note.
   */
  public void setAllowedFindings(String scopeName, Map<String, String> noteByKind) {
    getSink().setAllowedFindings(scopeName, noteByKind);
  }

  private static JournalFindingWriter getSink() {
    return (JournalFindingWriter) StokerRuntime.getSink();
  }

  private static BoxedUnit deleteDirectory(TempDirectory directory) {
    try {
      directory.close();
      return BoxedUnit.UNIT;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
