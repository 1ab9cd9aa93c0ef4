package dev.stoker.spark.debug;

import dev.stoker.bridge.Scope;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.JobTrackingHooks;
import dev.stoker.spark.track.StreamAndListenerTrackingHooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkStageInfo;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Cancels the Spark work of a test that exceeds {@code testTimeout}, so that the suite can
 * continue.
 */
public final class TestTimeoutMonitor {
  private static final int MAX_FRAME_COUNT = 8;
  private static final String CANCEL_REASON = "the test exceeded " + Setting.TEST_TIMEOUT.key();

  private final Map<Scope, Thread> threadsByTest = new ConcurrentHashMap<>();
  private final Set<Scope> timedOutTests = ConcurrentHashMap.newKeySet();

  private TestTimeoutMonitor() {}

  public static void registerTestThread(Scope scope) {
    if (scope.isTest()) {
      getInstance().threadsByTest.put(scope, Thread.currentThread());
    }
  }

  public static synchronized void unregisterTestAndClearInterrupt(Scope scope) {
    TestTimeoutMonitor monitor = getInstance();
    monitor.threadsByTest.remove(scope);
    if (monitor.timedOutTests.remove(scope)) {
      // The interrupt must not reach the next test.
      Thread.interrupted();
    }
  }

  /** Called periodically, so that jobs that a test starts after its timeout are cancelled too. */
  public static synchronized void cancelTimedOutTests() {
    TestTimeoutMonitor monitor = getInstance();
    long timeoutSeconds = StokerRuntime.getSettings().getLong(Setting.TEST_TIMEOUT);
    monitor.threadsByTest.forEach(
        (test, thread) -> {
          if (timeoutSeconds > 0 && test.getElapsedMillis() > timeoutSeconds * 1000) {
            boolean isNewTimeout = monitor.timedOutTests.add(test);
            if (isNewTimeout) {
              reportTimeout(test, thread, timeoutSeconds);
            }
            cancelSparkWork(test);
            if (isNewTimeout) {
              thread.interrupt();
            }
          }
        });
  }

  private static TestTimeoutMonitor getInstance() {
    return StokerRuntime.getRunState().get(TestTimeoutMonitor.class, TestTimeoutMonitor::new);
  }

  private static void reportTimeout(Scope test, Thread thread, long timeoutSeconds) {
    List<String> lines = new ArrayList<>();
    SparkContext context = TestRun.get().getContext();
    for (SparkStageInfo stage : getActiveStages(test, context)) {
      lines.add(
          "Running stage %d, %s: %d of %d tasks done"
              .formatted(
                  stage.stageId(), stage.name(), stage.numCompletedTasks(), stage.numTasks()));
    }
    Thread.getAllStackTraces()
        .forEach(
            (otherThread, stack) -> {
              boolean isTaskThread =
                  otherThread.getName().matches("Executor task launch worker for task.*");
              if (otherThread == thread || isTaskThread) {
                lines.add(otherThread.getName() + ": " + formatTopFrames(stack));
              }
            });
    Finding.Builder finding =
        Finding.of(
                KindIds.TEST_TIMEOUT,
                "The test ran for more than " + timeoutSeconds + " s, and was cancelled.")
            .test(test.name())
            .evidence(lines.stream().map(Evidence::of).toList());
    StokerRuntime.reportFinding(finding, null);
  }

  private static void cancelSparkWork(Scope test) {
    StreamAndListenerTrackingHooks.stopStreamsAsync(test);
    SparkContext context = TestRun.get().getContext();
    if (context == null) {
      return;
    }
    // Cancelling a job alone would leave its tasks on the cores that the next test needs.
    for (SparkStageInfo stage : getActiveStages(test, context)) {
      context.taskScheduler().killAllTaskAttempts(stage.stageId(), true, CANCEL_REASON);
    }
    for (int jobId : getActiveJobIds(test, context)) {
      context.cancelJob(jobId, "because " + CANCEL_REASON);
    }
  }

  private static List<Integer> getActiveJobIds(Scope test, SparkContext context) {
    return Arrays.stream(context.statusTracker().getActiveJobIds())
        .filter(
            jobId ->
                getInstance().threadsByTest.size() == 1
                    || JobTrackingHooks.getJobIds(test).contains(jobId))
        .boxed()
        .toList();
  }

  private static List<SparkStageInfo> getActiveStages(Scope test, @Nullable SparkContext context) {
    if (context == null) {
      return List.of();
    }
    return getActiveJobIds(test, context).stream()
        .map(jobId -> context.statusTracker().getJobInfo(jobId))
        .filter(Option::isDefined)
        .flatMap(job -> Arrays.stream(job.get().stageIds()).boxed())
        .map(stage -> context.statusTracker().getStageInfo(stage))
        .filter(stage -> stage.isDefined() && stage.get().numActiveTasks() > 0)
        .map(Option::get)
        .toList();
  }

  private static String formatTopFrames(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> !frame.getClassName().matches("(jdk|scala|java\\.util\\.concurrent)\\..*"))
        .limit(MAX_FRAME_COUNT)
        .map(
            frame ->
                frame.getMethodName()
                    + "("
                    + frame.getFileName()
                    + ":"
                    + frame.getLineNumber()
                    + ")")
        .collect(Collectors.joining(" < "));
  }
}
