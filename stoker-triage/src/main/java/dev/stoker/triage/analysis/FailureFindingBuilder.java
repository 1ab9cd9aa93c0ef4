package dev.stoker.triage.analysis;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.BuildInvocation.Result;
import dev.stoker.triage.signature.SignatureMatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns the failures and unattributed errors of all invocations into findings. */
public final class FailureFindingBuilder {
  private final List<FailureGroup> groups = new ArrayList<>();

  private FailureFindingBuilder() {}

  /** Returns the findings, root causes first. */
  public static List<Finding> analyzeInvocations(List<BuildInvocation> invocations) {
    FailureFindingBuilder analyzer = new FailureFindingBuilder();
    List<BuildInvocation> plainLogs = new ArrayList<>();
    for (BuildInvocation invocation : invocations) {
      if (invocation.expectsResult
          || invocation.result != Result.UNKNOWN
          || !invocation.failures.isEmpty()) {
        analyzer.groups.addAll(buildGroups(invocation));
      } else {
        plainLogs.add(invocation);
      }
    }
    analyzer.analyzeLogsWithoutTestResults(plainLogs);
    return analyzer.buildFindings();
  }

  private static List<FailureGroup> buildGroups(BuildInvocation invocation) {
    List<FailureGroup> groups = new ArrayList<>(RootCauseGrouper.groupFailures(invocation));
    List<SignatureMatch> unusedMatches = new ArrayList<>();
    for (SignatureMatch match : filterAndSortMatchesCausesFirst(invocation.unattributedMatches)) {
      if (!assignCauseIfUnambiguous(groups, match)
          && groups.stream().noneMatch(group -> group.getKindId().equals(match.kindId))) {
        unusedMatches.add(match);
      }
    }
    boolean isTruncated = invocation.result == Result.UNKNOWN && invocation.expectsResult;
    boolean isInterrupted =
        isTruncated || (invocation.result == Result.FAILED && invocation.runningTest != null);
    boolean lacksExplanation = groups.isEmpty() && invocation.result != Result.PASSED;
    // In other cases the errors in the output did not stop the build, and a test may expect them.
    List<FailureGroup> outputGroups =
        isInterrupted || lacksExplanation
            ? groupUnattributedMatches(invocation, unusedMatches)
            : List.of();
    groups.addAll(outputGroups);
    if (!groups.stream().allMatch(FailureGroup::isGenericBuildFailure)) {
      groups.removeIf(FailureGroup::isGenericBuildFailure);
    }
    if (isTruncated && outputGroups.isEmpty()) {
      LogLine evidenceLine =
          invocation.failedResultLine == null ? invocation.lastLine : invocation.failedResultLine;
      groups.add(
          new FailureGroup(
              invocation.tool, invocation.runningTest, KindIds.RUN_CUT_SHORT, evidenceLine));
    } else if (groups.isEmpty() && invocation.failedResultLine != null) {
      groups.add(
          new FailureGroup(
              invocation.tool,
              invocation.runningTest,
              KindIds.BUILD_FAILURE,
              invocation.failedResultLine));
    }
    return groups;
  }

  /**
   * Adds logs without test results, such as hs_err files. A match becomes evidence for a group of
   * its kind, or the cause of a symptom, or else a new group.
   */
  private void analyzeLogsWithoutTestResults(List<BuildInvocation> plainLogs) {
    Map<String, FailureGroup> groupByKind = new HashMap<>();
    groups.forEach(group -> groupByKind.putIfAbsent(group.getKindId(), group));
    List<FailureGroup> symptomGroups = groups.stream().filter(FailureGroup::isSymptomOnly).toList();
    for (BuildInvocation log : plainLogs) {
      List<SignatureMatch> unusedMatches = new ArrayList<>();
      List<SignatureMatch> matches = filterAndSortMatchesCausesFirst(log.unattributedMatches);
      for (SignatureMatch match : matches) {
        FailureGroup sameKindGroup = groupByKind.get(match.kindId);
        if (sameKindGroup != null) {
          match.evidenceLines.forEach(sameKindGroup::addEvidence);
        } else if (assignCauseIfUnambiguous(symptomGroups, match)) {
          symptomGroups.stream()
              .filter(group -> group.getKindId().equals(match.kindId))
              .forEach(group -> groupByKind.put(match.kindId, group));
        } else {
          unusedMatches.add(match);
        }
      }
      groups.addAll(groupUnattributedMatches(log, unusedMatches));
      if (matches.isEmpty() && log.failedResultLine != null) {
        groups.add(new FailureGroup(log.tool, null, KindIds.BUILD_FAILURE, log.failedResultLine));
      }
    }
  }

  /** Assigns {@code cause} if it fits exactly one symptom and no JVM crash already has its kind. */
  private static boolean assignCauseIfUnambiguous(List<FailureGroup> groups, SignatureMatch cause) {
    List<FailureGroup> candidates =
        groups.stream()
            .filter(group -> group.isSymptomOnly() && group.canBeCausedBy(cause))
            .limit(2)
            .toList();
    boolean isUnambiguous =
        candidates.size() == 1
            && groups.stream()
                .noneMatch(group -> group.getKindId().equals(cause.kindId) && group.crashedJvm);
    if (isUnambiguous) {
      candidates.get(0).setCause(cause);
    }
    return isUnambiguous;
  }

  /** Creates one group per root cause. {@code matches} must list causes before their symptoms. */
  private static List<FailureGroup> groupUnattributedMatches(
      BuildInvocation invocation, List<SignatureMatch> matches) {
    List<FailureGroup> groups = new ArrayList<>();
    Map<String, FailureGroup> groupByKind = new HashMap<>();
    for (SignatureMatch match : matches) {
      FailureGroup group =
          match.kind.causeKinds().stream()
              .filter(groupByKind::containsKey)
              .findFirst()
              .map(groupByKind::get)
              .orElse(null);
      if (group == null) {
        group = new FailureGroup(invocation.tool, invocation.runningTest, match.kindId, null);
        group.setCause(match);
        groups.add(group);
      } else {
        match.evidenceLines.forEach(group::addEvidence);
      }
      groupByKind.put(match.kindId, group);
    }
    return groups;
  }

  /**
   * A kind has more {@code causeKinds} than each of its causes, so their count orders the kinds.
   */
  private static List<SignatureMatch> filterAndSortMatchesCausesFirst(
      List<SignatureMatch> matches) {
    return matches.stream()
        .filter(match -> match.isRequiredTextInLog() && !match.isHarmlessMarkerInLog())
        .sorted(Comparator.comparingInt(match -> match.kind.causeKinds().size()))
        .toList();
  }

  private List<Finding> buildFindings() {
    Map<String, FailureGroup> distinctGroups = new LinkedHashMap<>();
    for (FailureGroup group : groups) {
      FailureGroup existing = distinctGroups.putIfAbsent(group.computeDeduplicationKey(), group);
      if (existing != null) {
        existing.mergeDuplicate(group);
      }
    }
    return distinctGroups.values().stream()
        .sorted(Comparator.comparingInt(FailureGroup::getSortRank))
        .map(FailureGroup::toFinding)
        .toList();
  }
}
