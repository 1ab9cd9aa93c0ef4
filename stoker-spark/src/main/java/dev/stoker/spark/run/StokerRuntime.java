package dev.stoker.spark.run;

import dev.stoker.core.Finding;
import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one static root of Stoker's mutable state in a JVM, and the entry point for reporting. */
public final class StokerRuntime {
  /** The destination of findings and notes. */
  interface Sink {
    void report(Finding.Builder finding);

    void writeNote(String text);
  }

  /** Holds the settings in a field, not in the container, because every hook call reads them. */
  private static final class RunState {
    final StateContainer container = new StateContainer();
    final Set<String> writtenNotes = ConcurrentHashMap.newKeySet();
    final Sink sink;
    volatile Settings settings;

    RunState(Sink sink, Settings settings) {
      this.sink = sink;
      this.settings = settings;
    }
  }

  private static final class HeapReleaser {
    volatile BooleanSupplier action = () -> false;
  }

  /** Above the 60% that Spark lets caches fill, so a full cache alone is no pressure. */
  public static final double HEAP_PRESSURE_SHARE = 0.7;

  private static final StateContainer JVM_STATE = new StateContainer();
  private static volatile RunState runState = new RunState(getDriverLog(), Settings.DEFAULTS);
  private static volatile StateContainer contextState = new StateContainer();

  private StokerRuntime() {}

  /** State that lasts as long as the JVM, across the runs of a warm JVM. */
  public static StateContainer getJvmState() {
    return JVM_STATE;
  }

  /** State of one test run. A warm JVM replaces it for each run. */
  public static StateContainer getRunState() {
    return runState.container;
  }

  /** State of the running context, or of the next one. It is replaced when a context stops. */
  public static StateContainer getContextState() {
    return contextState;
  }

  public static void resetContextState() {
    contextState = new StateContainer();
  }

  /** Starts a run that reports to {@code sink}. Only the settings carry over from the last run. */
  static void replaceRunState(Sink sink) {
    runState = new RunState(sink, runState.settings);
  }

  static Sink getSink() {
    return runState.sink;
  }

  public static void setHeapReleaser(BooleanSupplier releaser) {
    getHeapReleaser().action = releaser;
  }

  /** Frees heap that no running test needs, and returns whether there was any. */
  public static boolean tryFreeUnneededHeap() {
    return getHeapReleaser().action.getAsBoolean();
  }

  /** Whether the agent manages this JVM's settings and contexts. */
  public static boolean hasAgent() {
    return !(getSink() instanceof DriverLogFindingWriter);
  }

  public static Settings getSettings() {
    return runState.settings;
  }

  public static void setSettings(Settings settings) {
    runState.settings = settings;
  }

  /**
   * Resolves the settings and makes them current. With the agent, the sources are, in increasing
   * precedence: the defaults, system properties, {@code sparkConf}, and the run directory. Without
   * it, {@code sparkConf} overrides the current settings.
   *
   * @param sparkConf the entries of a context's conf; empty if no context is starting
   * @param onError receives each invalid system property or entry of {@code sparkConf}
   */
  public static void resolveSettings(
      Map<String, String> sparkConf, Consumer<UsageException> onError) {
    if (hasAgent()) {
      Settings jvmSettings =
          Settings.DEFAULTS
              .withOverrides(System.getProperties(), onError)
              .withOverrides(sparkConf, onError);
      setSettings(TestRun.get().getRunDirectory().overrideWithRunSettings(jvmSettings));
    } else {
      setSettings(getSettings().withOverrides(sparkConf, onError));
    }
  }

  /** Finds the line of Java, Scala or Python user code that caused this thread's current call. */
  public static @Nullable UserCallSite findUserCallSite() {
    return new CallStack().findUserCallSite();
  }

  /** Records a finding of the running test, located at {@code site} unless that is null. */
  public static void reportFinding(Finding.Builder finding, @Nullable UserCallSite site) {
    if (site != null) {
      finding.at(site.location()).identity(site.identity());
    }
    getSink().report(finding);
  }

  /** Returns the findings that were written to the driver's log. */
  public static List<Finding> getLoggedFindings() {
    return getDriverLog().getFindings();
  }

  /** Writes the findings of the driver's log as a report, if {@code reportDir} is set. */
  public static void publishLoggedFindings() {
    getDriverLog().publishReport(getSettings());
  }

  /** Records a message about Stoker itself, such as a disabled feature, at most once per run. */
  public static void logNote(String text) {
    RunState state = runState;
    if (state.writtenNotes.add(text)) {
      state.sink.writeNote(text);
    }
  }

  /** Records that a component of Stoker failed. The caller falls back to stock behavior. */
  public static void logInternalError(String component, Throwable error) {
    logNote("Stoker's " + component + " failed and is disabled: " + error);
  }

  private static DriverLogFindingWriter getDriverLog() {
    return JVM_STATE.get(DriverLogFindingWriter.class, DriverLogFindingWriter::new);
  }

  private static HeapReleaser getHeapReleaser() {
    return JVM_STATE.get(HeapReleaser.class, HeapReleaser::new);
  }
}
