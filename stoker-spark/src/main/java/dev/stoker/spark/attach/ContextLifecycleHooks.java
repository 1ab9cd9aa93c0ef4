package dev.stoker.spark.attach;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.UsageException;
import dev.stoker.spark.Guards;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.compat.SparkVersionChecker;
import dev.stoker.spark.crash.CrashHandler;
import dev.stoker.spark.crash.HangDetectionWatchdog;
import dev.stoker.spark.crash.SessionSnapshotWriter;
import dev.stoker.spark.debug.DebugMode;
import dev.stoker.spark.memory.HeapSizeChecker;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.CacheSpiller;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Handles the start and stop of every SparkContext, however the suite creates it. */
final class ContextLifecycleHooks {
  private static final String CONTEXT_CLASS = "org.apache.spark.SparkContext";

  /** The descriptor of the constructor that all others call. */
  private static final String PRIMARY_CONSTRUCTOR = "\\(Lorg/apache/spark/SparkConf;\\)V";

  /** Whether the listeners and threads that exist once per JVM have been started. */
  private static final class JvmServices {
    boolean isStarted;
  }

  private ContextLifecycleHooks() {}

  /** Always enabled, since the conf itself may enable or disable Stoker. */
  @EnabledBy({})
  @Hook(type = CONTEXT_CLASS, before = "<init>", descriptor = PRIMARY_CONSTRUCTOR)
  static void resolveSettingsAndApplyDefaults(Call call) {
    TestRun run = TestRun.get();
    SparkConf userConf = call.getArgument(0);
    try {
      StokerRuntime.resolveSettings(
          SparkConfReader.toMap(userConf),
          error -> {
            throw error;
          });
      run.getJournal()
          .append(entry -> entry.settings = StokerRuntime.getSettings().getExplicitValues());
      if (StokerRuntime.getSettings().isEnabled(Setting.ENABLED)) {
        startJvmServices();
        TestConfDefaults defaults = new TestConfDefaults(userConf);
        HeapSizeChecker.checkHeapSize(userConf, defaults::setIfAbsent);
        call.setArgument(0, defaults.getConf());
        call.setState(userConf);
        LazyUiHooks.recordWhetherUiEnabledKeyIsUnset(userConf);
        appendJvmSummaryToJournal(run, defaults.getChangedSettings());
      }
    } catch (UsageException error) {
      StokerRuntime.logNote("Spark did not start: " + error.getMessage());
      call.setError(error);
    }
  }

  @Hook(type = CONTEXT_CLASS, after = "<init>", descriptor = PRIMARY_CONSTRUCTOR)
  static void startContextServices(Call call) {
    SparkContext context = call.getTarget();
    TestRun.get().setContext(context);
    CrashHandler.allocateEmergencyHeapReserve();
    SessionSnapshotWriter.onContextStarted(call.getState());
    DebugMode.setDebugJobDescription();
    Guards.startCheckpointCleaner(context, TestRun.get()::registerEndOfRunTask);
    LazyUiHooks.onContextStarted(context, call.getState());
  }

  @Hook(type = CONTEXT_CLASS, before = "stop")
  static void stopContextServices(Call call) {
    if (call.getTarget() == TestRun.get().getContext()) {
      CrashHandler.recordContextStopAndHaltIfFatal();
      TestRun.get().setContext(null);

      Guards.stopCheckpointCleaner();
      StokerRuntime.resetContextState();
    }
  }

  /** Unlike {@code spark.sql.extensions}, this leaves the suite's settings unchanged. */
  @Hook(type = "org.apache.spark.sql.SparkSessionExtensions", after = "<init>")
  static void installGuardRules(Call call) {
    Guards.installRules(call.getTarget());
  }

  private static synchronized void startJvmServices() {
    System.setProperty(RunDirectory.SPARK_STARTED, "true");
    JvmServices services = StokerRuntime.getJvmState().get(JvmServices.class, JvmServices::new);
    if (!services.isStarted) {
      services.isStarted = true;
      TestRun.get().registerShutdownHook();
      Scopes.addListener(new ScopeLifecycleListener());
      StokerRuntime.setHeapReleaser(CacheSpiller::spillUnownedBlocks);
      HangDetectionWatchdog.start();
    }
  }

  private static void appendJvmSummaryToJournal(TestRun run, Map<String, String> changedSettings) {
    String archiveUsed = System.getProperty(RunDirectory.ARCHIVE_USED);
    JvmSummary summary =
        new JvmSummary(
            run.getJournal().id(),
            run.getBuildTool(),
            SparkVersionChecker.getCurrent(),
            System.getProperty("java.version"),
            HeapSizeChecker.getMaxHeapBytes(),
            HeapSizeChecker.getMaxHeapReason(),
            changedSettings,
            archiveUsed == null ? null : Boolean.valueOf(archiveUsed));
    run.getJournal().append(entry -> entry.jvm = summary);
  }
}
