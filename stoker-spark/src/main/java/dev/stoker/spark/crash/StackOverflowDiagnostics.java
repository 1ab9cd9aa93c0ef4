package dev.stoker.spark.crash;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.signature.LogSignature;
import dev.stoker.core.signature.SignatureSearch;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reports a StackOverflowError, with the fix for the frames that repeat in its stack trace. */
final class StackOverflowDiagnostics {
  private static final String ERROR_NAME = StackOverflowError.class.getName();
  private static final int MAX_CAUSE_COUNT = 20;
  private static final int MAX_EVIDENCE_FRAMES = 3;

  private static final Pattern RUNTIME_FRAME = Pattern.compile("at (java|jdk|sun|scala)\\..*");
  private static final Pattern SPARK_FRAME =
      Pattern.compile("at (\\S+/)?org\\.apache\\.spark\\..*");

  /** The line of the latest Python call that failed with an overflow. */
  private volatile @Nullable UserCallSite failedCallSite;

  /** The stack trace that ended the scheduler's thread. No test receives that error. */
  private volatile @Nullable String schedulerStackTrace;

  private StackOverflowDiagnostics() {}

  private static StackOverflowDiagnostics getState() {
    return StokerRuntime.getRunState()
        .get(StackOverflowDiagnostics.class, StackOverflowDiagnostics::new);
  }

  @Hook(type = "org.apache.spark.scheduler.DAGSchedulerEventProcessLoop", after = "doOnReceive")
  static void recordSchedulerStackOverflow(Call call) {
    if (call.getError() instanceof StackOverflowError overflow) {
      getState().schedulerStackTrace = formatStackTrace(overflow);
    }
  }

  /** Call this before the test's teardown, which changes the current Python line. */
  static void recordCallSiteIfStackOverflow(String failure) {
    if (failure.contains(ERROR_NAME)) {
      getState().failedCallSite = StokerRuntime.findUserCallSite();
    }
  }

  /** Returns whether an overflow caused the failure of {@code scope}. */
  static boolean reportIfOverflowed(Scope scope) {
    StackOverflowDiagnostics state = getState();
    String stackTrace =
        scope.failure().contains(ERROR_NAME) ? scope.failure() : state.schedulerStackTrace;
    if (stackTrace != null) {
      StokerRuntime.reportFinding(
          createFinding(stackTrace).test(scope.name()), state.failedCallSite);
      state.failedCallSite = null;
      state.schedulerStackTrace = null;
    }
    return stackTrace != null;
  }

  /** Returns null unless an overflow ended the scheduler's thread. */
  static Finding.@Nullable Builder createFindingIfSchedulerOverflowed() {
    String stackTrace = getState().schedulerStackTrace;
    return stackTrace == null ? null : createFinding(stackTrace);
  }

  /** Returns {@code error} or its cause if that is an overflow, and otherwise null. */
  static @Nullable StackOverflowError findOverflowInCauseChain(Throwable error) {
    Throwable cause = error;
    for (int i = 0; cause != null && i < MAX_CAUSE_COUNT; i++, cause = cause.getCause()) {
      if (cause instanceof StackOverflowError overflow) {
        return overflow;
      }
    }
    return null;
  }

  static Finding.Builder createFinding(StackOverflowError overflow) {
    return createFinding(formatStackTrace(overflow));
  }

  private static Finding.Builder createFinding(String stackTrace) {
    List<String> repeatedFrames = listRepeatedFrames(stackTrace);
    Finding.Builder finding =
        Finding.of(KindIds.STACK_OVERFLOW, "The stack overflowed.")
            .evidence(
                repeatedFrames.stream().limit(MAX_EVIDENCE_FRAMES).map(Evidence::of).toList());
    LogSignature signature = SignatureSearch.findByRepeatedFrames(stackTrace);
    if (signature != null && signature.fix() != null) {
      finding.fix(signature.fix());
    } else if (!repeatedFrames.isEmpty()
        && repeatedFrames.stream().noneMatch(SPARK_FRAME.asMatchPredicate())) {
      finding.fix("The repeated frames are not Spark's: bound that recursion, or use a loop.");
    }
    return finding;
  }

  /**
   * Returns the frames that repeat after the error's name, with those of the JDK and Scala last.
   */
  private static List<String> listRepeatedFrames(String stackTrace) {
    Map<String, Long> countsByFrame =
        stackTrace
            .substring(stackTrace.indexOf(ERROR_NAME))
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("at "))
            .collect(
                Collectors.groupingBy(line -> line, LinkedHashMap::new, Collectors.counting()));
    return countsByFrame.entrySet().stream()
        .filter(entry -> entry.getValue() >= LogSignature.MIN_REPEATED_FRAME_COUNT)
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(frame -> RUNTIME_FRAME.matcher(frame).matches()))
        .toList();
  }

  private static String formatStackTrace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
