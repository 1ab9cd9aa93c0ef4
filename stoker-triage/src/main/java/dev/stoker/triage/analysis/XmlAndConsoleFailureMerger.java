package dev.stoker.triage.analysis;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges the failures in XML reports with those in the console log of the same invocation. */
public final class XmlAndConsoleFailureMerger {
  private record LoggedFailure(BuildInvocation invocation, ReportedFailure failure) {}

  /** Bounds the search time when many failures in a log have the same name. */
  private static final int MAX_CANDIDATES_PER_NAME = 64;

  private XmlAndConsoleFailureMerger() {}

  /** Returns {@code logs}, with matching reports merged into them, and then the other reports. */
  public static List<BuildInvocation> mergeReports(
      List<BuildInvocation> logs, Collection<BuildInvocation> reports) {
    Map<String, List<LoggedFailure>> candidatesByKey = indexByMatchKey(logs);
    List<BuildInvocation> invocations = new ArrayList<>(logs);
    for (BuildInvocation report : reports) {
      BuildInvocation matchingLog = null;
      List<ReportedFailure> unloggedFailures = new ArrayList<>();
      for (ReportedFailure failure : report.failures) {
        LoggedFailure logged = findBestMatch(failure, candidatesByKey);
        if (logged == null) {
          unloggedFailures.add(failure);
        } else {
          logged.failure.mergeDuplicate(failure);
          matchingLog = logged.invocation;
        }
      }
      if (matchingLog == null) {
        invocations.add(report);
      } else {
        // A truncated log lacks the later failures, which can be collateral of the logged ones.
        String jvmId = matchingLog.failures.iterator().next().jvmId;
        unloggedFailures.forEach(failure -> failure.jvmId = jvmId);
        matchingLog.failures.addAll(unloggedFailures);
        matchingLog.tool = matchingLog.tool == BuildTool.UNKNOWN ? report.tool : matchingLog.tool;
      }
    }
    return invocations;
  }

  private static Map<String, List<LoggedFailure>> indexByMatchKey(List<BuildInvocation> logs) {
    Map<String, List<LoggedFailure>> candidatesByKey = new HashMap<>();
    for (BuildInvocation log : logs) {
      for (ReportedFailure failure : log.failures) {
        if (failure.test != null) {
          List<LoggedFailure> candidates =
              candidatesByKey.computeIfAbsent(failure.test.matchKey(), unused -> new ArrayList<>());
          if (candidates.size() < MAX_CANDIDATES_PER_NAME) {
            candidates.add(new LoggedFailure(log, failure));
          }
        }
      }
    }
    return candidatesByKey;
  }

  /** Among failures with the same match key, prefers an equal name, then an equal error line. */
  private static @Nullable LoggedFailure findBestMatch(
      ReportedFailure xmlFailure, Map<String, List<LoggedFailure>> candidatesByKey) {
    TestName test = xmlFailure.test;
    if (test == null) {
      return null;
    }
    LoggedFailure best = null;
    int bestScore = -1;
    for (LoggedFailure candidate : candidatesByKey.getOrDefault(test.matchKey(), List.of())) {
      int score = test.equals(candidate.failure.test) ? 2 : 0;
      score += Objects.equals(getErrorText(xmlFailure), getErrorText(candidate.failure)) ? 1 : 0;
      if (score > bestScore) {
        best = candidate;
        bestScore = score;
      }
    }
    return best;
  }

  private static @Nullable String getErrorText(ReportedFailure failure) {
    return failure.errorLine == null ? null : failure.errorLine.text();
  }
}
