package dev.stoker.triage.model;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.signature.SignatureMatch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One invocation of a build tool, read from a log or XML reports. A CI log can contain several. */
public final class BuildInvocation {
  /** The result that the build tool printed. */
  public enum Result {
    UNKNOWN,
    PASSED,
    FAILED
  }

  public final Set<ReportedFailure> failures = new LinkedHashSet<>();
  public BuildTool tool = BuildTool.UNKNOWN;
  public Result result = Result.UNKNOWN;

  /** Matches in output that belongs neither to a failure nor to a test that passed. */
  public final List<SignatureMatch> unattributedMatches = new ArrayList<>();

  /** Whether a runner started that always prints a result, so a log without one is truncated. */
  public boolean expectsResult;

  /** The test or class that has started and not finished. */
  public @Nullable TestName runningTest;

  /** The line on which the build tool or the CI system reports that the invocation failed. */
  public @Nullable LogLine failedResultLine;

  public @Nullable LogLine lastLine;

  /** Returns a key that is equal for invocations that would produce the same findings. */
  public List<String> computeDeduplicationKey() {
    List<String> key =
        new ArrayList<>(
            List.of(result.name(), runningTest == null ? "" : runningTest.displayName()));
    unattributedMatches.forEach(match -> key.add(match.kindId));
    for (ReportedFailure failure : failures) {
      key.add(
          failure.test != null
              ? failure.test.displayName()
              : failure.errorLine == null ? "" : failure.errorLine.text());
      failure.errorMatches.forEach(match -> key.add(match.kindId));
      key.add("output");
      failure.outputMatches.forEach(match -> key.add(match.kindId));
    }
    return key;
  }

  public boolean canProduceFindings() {
    return !failures.isEmpty()
        || (result != Result.PASSED
            && (expectsResult || failedResultLine != null || !unattributedMatches.isEmpty()));
  }
}
