package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.InputLimits;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.BuildInvocation.Result;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.SignatureMatch;
import dev.stoker.triage.signature.SignatureMatcher;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state that the console parsers of one log share: the invocation, open failure and output. */
final class LogParseState {
  /** The estimated memory of an invocation apart from its failures and matches, in characters. */
  private static final int INVOCATION_OVERHEAD_CHARS = 1000;

  private final List<BuildInvocation> endedInvocations;
  private final InputLimits limits;
  private final SignatureMatcher signatureMatcher = new SignatureMatcher();
  private final Set<List<String>> seenInvocationKeys = new HashSet<>();
  private BuildInvocation invocation = new BuildInvocation();

  /** Matches the output that is not yet attributed to a test or to the invocation. */
  private StackTraceSignatureSelector outputMatcher =
      new StackTraceSignatureSelector(signatureMatcher, false);

  private @Nullable ErrorTextParser openError;
  private long invocationRetainedChars;
  private int jvmIndex;

  LogParseState(List<BuildInvocation> endedInvocations, InputLimits limits) {
    this.endedInvocations = endedInvocations;
    this.limits = limits;
  }

  BuildInvocation getInvocation() {
    return invocation;
  }

  /** Handles a runner's start banner. Earlier output is discarded unless a failure preceded it. */
  void startInvocation(BuildTool tool) {
    if (invocation.result == Result.UNKNOWN
        && invocation.failedResultLine == null
        && invocation.runningTest == null) {
      // A build tool that wraps this runner prints its result later.
      invocation.expectsResult = false;
      drainOutputMatches();
    }
    endInvocation();
    invocation.tool = tool;
    invocation.expectsResult = true;
  }

  /**
   * Handles a line in the format of {@code tool}. Quiet mode has no start banner, so this starts a
   * new invocation if the current one has a result.
   */
  void ensureActiveInvocation(BuildTool tool) {
    if (invocation.result != Result.UNKNOWN) {
      endInvocationKeepingPendingMatches();
    }
    if (invocation.tool == BuildTool.UNKNOWN) {
      invocation.tool = tool;
    }
  }

  /** Assigns subsequent failures to a new JVM. */
  void incrementJvmIndex() {
    jvmIndex++;
  }

  void recordInvocationResult(boolean passed, LogLine line) {
    finishParsingCurrentFailure();
    if (!passed) {
      invocation.result = Result.FAILED;
      setFailedResultLineIfAbsent(line);
    } else if (invocation.result != Result.FAILED) {
      invocation.result = Result.PASSED;
      invocation.failedResultLine = null;
      invocation.failures.stream()
          .filter(failure -> failure.test == null)
          .toList()
          .forEach(this::removeFailure);
      drainOutputMatches();
    }
  }

  /** Handles a CI system's report of a failed command, which can be a later one than the tests. */
  void recordCiFailure(LogLine line) {
    if (invocation.result == Result.PASSED) {
      endInvocationKeepingPendingMatches();
    }
    setFailedResultLineIfAbsent(line);
  }

  private void setFailedResultLineIfAbsent(LogLine line) {
    if (invocation.failedResultLine == null) {
      invocation.failedResultLine = line.toExcerpt();
    }
  }

  /** Records a failure in a test JVM, and returns the parser for its error text. */
  ErrorTextParser startParsingTestFailure(@Nullable TestName test, LogLine headingLine) {
    return recordFailureAndCreateParser(test, headingLine, false);
  }

  /** Records a failure in the build tool's process, and returns the parser for its error text. */
  ErrorTextParser startParsingBuildFailure(LogLine headingLine) {
    return recordFailureAndCreateParser(null, headingLine, true);
  }

  private ErrorTextParser recordFailureAndCreateParser(
      @Nullable TestName test, LogLine headingLine, boolean isBuildStep) {
    finishParsingCurrentFailure();
    limits.incrementAndCheckFailureCount();
    ReportedFailure failure = new ReportedFailure(test, headingLine, Integer.toString(jvmIndex));
    invocation.failures.add(failure);
    openError =
        new ErrorTextParser(
            failure, new StackTraceSignatureSelector(signatureMatcher, isBuildStep));
    return openError;
  }

  /** Returns whether the error text of {@code parser} has not ended yet. */
  boolean isActiveErrorParser(@Nullable ErrorTextParser parser) {
    return parser != null && parser == openError;
  }

  void finishParsingCurrentFailure() {
    ErrorTextParser parser = openError;
    openError = null;
    if (parser != null) {
      parser.addSignatureMatchesToFailure();
      addAndCheckRetainedChars(parser.failure.estimateRetainedChars());
    }
  }

  void matchSignaturesInOutputLine(LogLine line) {
    outputMatcher.addLine(line);
  }

  List<SignatureMatch> peekOutputMatches() {
    return outputMatcher.endStackTraceAndGetMatches();
  }

  List<SignatureMatch> drainOutputMatches() {
    return outputMatcher.drainMatches();
  }

  /** Moves the pending output matches to {@code failure}. */
  void moveOutputMatchesToFailure(ReportedFailure failure) {
    List<SignatureMatch> matches = drainOutputMatches();
    failure.addOutputMatches(matches);
    addAndCheckRetainedChars(SignatureMatch.estimateRetainedChars(matches));
  }

  /** Moves the pending output matches to the invocation, so that no later failure gets them. */
  void moveOutputMatchesToInvocation() {
    drainOutputMatches()
        .forEach(match -> match.addToListIfKindAbsent(invocation.unattributedMatches));
  }

  /** Removes a failure that passed on a rerun, or that a more detailed record replaces. */
  void removeFailure(ReportedFailure failure) {
    if (invocation.failures.remove(failure)) {
      int charCount = failure.estimateRetainedChars();
      limits.subtractDiscardedFailures(1, charCount);
      invocationRetainedChars -= charCount;
    }
  }

  /**
   * Stores the invocation unless it has no findings or duplicates an earlier one, as a retry can.
   */
  void endInvocation() {
    finishParsingCurrentFailure();
    moveOutputMatchesToInvocation();
    BuildInvocation ended = invocation;
    long retainedChars = invocationRetainedChars;
    invocation = new BuildInvocation();
    invocationRetainedChars = 0;
    outputMatcher = new StackTraceSignatureSelector(signatureMatcher, false);
    if (ended.canProduceFindings() && seenInvocationKeys.add(ended.computeDeduplicationKey())) {
      ended.lastLine = ended.lastLine == null ? null : ended.lastLine.toExcerpt();
      endedInvocations.add(ended);
      limits.addAndCheckRetainedChars(
          INVOCATION_OVERHEAD_CHARS
              + SignatureMatch.estimateRetainedChars(ended.unattributedMatches));
    } else {
      limits.subtractDiscardedFailures(ended.failures.size(), retainedChars);
    }
  }

  /** Ends the invocation, and moves the output after its result to the next one. */
  private void endInvocationKeepingPendingMatches() {
    List<SignatureMatch> matchesAfterResult = drainOutputMatches();
    endInvocation();
    outputMatcher.addMatches(matchesAfterResult);
  }

  private void addAndCheckRetainedChars(int charCount) {
    invocationRetainedChars += charCount;
    limits.addAndCheckRetainedChars(charCount);
  }
}
