package dev.stoker.spark.crash;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.Bytes;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Setting;
import dev.stoker.core.signature.SignatureSearch;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.run.UserCallSite;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Confines a fatal error or a stopped context to the test that caused it, and reports that test.
 */
public final class CrashHandler {
  private static final int OUT_OF_MEMORY_EXIT_STATUS = 52;
  private static final Pattern HEAP_ERROR =
      Pattern.compile(
          "java\\.lang\\.OutOfMemoryError: (Java heap space|GC overhead limit|Requested array).*");

  /** Released when the heap is full, so that the crash cause can still be written. */
  private static final class HeapReserve {
    @SuppressWarnings("unused")
    byte @Nullable [] bytes;
  }

  /** Belongs to the run state, since a stop explains failures after its context is gone. */
  private static final class StopHistory {
    volatile @Nullable ContextStop lastStop;
    volatile @Nullable ContextStop lastReportedStop;
  }

  private record ContextStop(String scopeName, @Nullable UserCallSite site, boolean bySpark) {}

  private CrashHandler() {}

  public static void allocateEmergencyHeapReserve() {
    getHeapReserve().bytes = new byte[(int) Bytes.MB];
  }

  public static void recordContextStopAndHaltIfFatal() {
    CallStack callStack = new CallStack();
    String threadName = Thread.currentThread().getName();
    boolean bySpark =
        callStack.containsMethod("tryOrStopSparkContext")
            || threadName.equals("stop-spark-context")
            || threadName.equals(HangDetectionWatchdog.THREAD_NAME);
    if (bySpark) {
      recordCrashAndHalt(CrashHandler::createFatalContextStopFinding);
    }
    Scope stoppingScope = Scopes.getScopeOwningNewResources();
    getStopHistory().lastStop =
        stoppingScope == Scope.RUN
            ? null
            : new ContextStop(stoppingScope.name(), callStack.findUserCallSite(), bySpark);
  }

  /**
   * Reports the cause of a scope's failure if it is a StackOverflowError, an OutOfMemoryError or a
   * stopped context.
   */
  public static void reportFailureCause(Scope scope) {
    if (scope.failure().isEmpty() || StackOverflowDiagnostics.reportIfOverflowed(scope)) {
      return;
    }
    Matcher heapError = HEAP_ERROR.matcher(scope.failure());
    ContextStop stop = getStopHistory().lastStop;
    if (heapError.find()) {
      StokerRuntime.reportFinding(
          HeapDiagnostics.createFinding("The heap ran out.", heapError.group()).test(scope.name()),
          null);
    } else if (stop != null
        && !stop.scopeName().equals(scope.name())
        && SignatureSearch.matchesKind(KindIds.STOPPED_CONTEXT, scope.failure())) {
      StokerRuntime.reportFinding(
          createStoppedContextFinding(stop).collateral(List.of(scope.name())), stop.site());
    }
  }

  /** Handles the {@code failure} of one phase of a Python test, before the next phase runs. */
  public static void recordOverflowSiteAndAwaitFatalExit(String failure) {
    StackOverflowDiagnostics.recordCallSiteIfStackOverflow(failure);
    awaitJvmExitAfterTaskOom(failure);
  }

  /**
   * Waits for the JVM to exit if {@code failure} is a task's OutOfMemoryError. Such an error fails
   * the job first and ends the JVM shortly after, so without the wait the crash would be attributed
   * to the next test.
   */
  private static void awaitJvmExitAfterTaskOom(String failure) {
    if (failure.contains("Job aborted") && failure.contains("java.lang.OutOfMemoryError")) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(3));
    }
  }

  /** Returns true if the JVM should keep running, and false if Spark should exit as usual. */
  static boolean tryContainFatalError(Throwable fatalError) {
    // The stack has unwound after an overflow, so a new JVM would gain nothing.
    StackOverflowError overflow = StackOverflowDiagnostics.findOverflowInCauseChain(fatalError);
    if ((overflow != null || !SessionSnapshotWriter.isRestorable())
        && StokerRuntime.getSettings().isEnabled(Setting.CONTAIN_CRASHES)) {
      return true;
    } else if (overflow != null) {
      writeCrashCauseToJournal(() -> StackOverflowDiagnostics.createFinding(overflow));
      return false;
    }
    recordCrashAndHalt(
        () ->
            HEAP_ERROR.matcher(fatalError.toString()).find()
                    || fatalError.getCause() instanceof OutOfMemoryError
                ? HeapDiagnostics.createFinding(
                    "The heap ran out in a task, which Spark treats as fatal.",
                    fatalError.toString())
                : Finding.of(
                        KindIds.JVM_DIED, "Spark exited on a fatal error in a task: " + fatalError)
                    .fix("Fix that error; Spark treats it as fatal to the whole JVM."));
    return false;
  }

  static void reportGcThrashingAndHalt(long seconds) {
    recordCrashAndHalt(
        () ->
            HeapDiagnostics.createFinding(
                "The JVM spent nearly all of its time in garbage collection for " + seconds + " s.",
                ""));
  }

  static void stopContextAfterSchedulerExit(SparkContext context) {
    if (StokerRuntime.getSettings().isEnabled(Setting.CONTAIN_CRASHES)) {
      context.stop();
    }
  }

  /**
   * Records the crash cause. Under pytest, also halts the JVM so that the next test gets a new one.
   */
  private static void recordCrashAndHalt(Supplier<Finding.Builder> causeFactory) {
    writeCrashCauseToJournal(causeFactory);
    if (SessionSnapshotWriter.isRestorable()
        && StokerRuntime.getSettings().isEnabled(Setting.CONTAIN_CRASHES)) {
      Runtime.getRuntime().halt(OUT_OF_MEMORY_EXIT_STATUS);
    }
  }

  private static void writeCrashCauseToJournal(Supplier<Finding.Builder> causeFactory) {
    try {
      getHeapReserve().bytes = null;
      UserCallSite site = StokerRuntime.findUserCallSite();
      Finding crashCause = causeFactory.get().at(site == null ? null : site.location()).build();
      TestRun.get().getJournal().append(entry -> entry.lastWords = crashCause);
    } catch (OutOfMemoryError e) {
      // No heap is left to write crashCause; the report falls back to the exit status.
    }
  }

  private static Finding.Builder createFatalContextStopFinding() {
    Finding.Builder overflow = StackOverflowDiagnostics.createFindingIfSchedulerOverflowed();
    return overflow != null
        ? overflow
        : HeapDiagnostics.createFinding("Spark stopped its context after a fatal error.", "");
  }

  private static HeapReserve getHeapReserve() {
    return StokerRuntime.getJvmState().get(HeapReserve.class, HeapReserve::new);
  }

  private static StopHistory getStopHistory() {
    return StokerRuntime.getRunState().get(StopHistory.class, StopHistory::new);
  }

  private static Finding.Builder createStoppedContextFinding(ContextStop stop) {
    Finding.Builder finding =
        stop.bySpark()
            ? Finding.of(
                    KindIds.STOPPED_CONTEXT,
                    "Spark stopped the shared context after a fatal error.")
                .fix("Fix the failure of this test; it caused the later failures.")
            : Finding.of(
                KindIds.STOPPED_CONTEXT, "stop() ended a context that later tests still use.");
    StopHistory history = getStopHistory();
    boolean isFirstReport = history.lastStop != history.lastReportedStop;
    history.lastReportedStop = history.lastStop;
    return finding.test(stop.scopeName()).identity(stop.scopeName()).count(isFirstReport ? 1 : 0);
  }
}
