package dev.stoker.triage.analysis;

import dev.stoker.core.BuildTool;
import dev.stoker.core.signature.LogKindDefinition.CollateralRange;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.signature.SignatureMatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups the failures of one invocation into root causes and their collateral failures. */
final class RootCauseGrouper {
  private final BuildTool tool;
  private final List<FailureGroup> groups = new ArrayList<>();
  private final Map<String, FailureGroup> latestGroupByKind = new HashMap<>();

  /** For each JVM ID, the latest group of each kind, oldest first. */
  private final Map<String, Map<String, FailureGroup>> latestGroupsByJvm = new HashMap<>();

  private final Map<String, Integer> crashCountByJvm = new HashMap<>();
  private final Map<String, FailureGroup> groupByInitializerClass = new HashMap<>();

  private RootCauseGrouper(BuildTool tool) {
    this.tool = tool;
  }

  static List<FailureGroup> groupFailures(BuildInvocation invocation) {
    RootCauseGrouper grouper = new RootCauseGrouper(invocation.tool);
    // Output order is not execution order (pytest prints setup errors before failures), so
    // failures that follow from an earlier one are grouped last.
    List<ReportedFailure> deferredFailures = new ArrayList<>();
    for (ReportedFailure failure : invocation.failures) {
      SignatureMatch primary = selectPrimaryMatch(failure);
      if (failure.uninitializedClass != null
          || (primary != null && primary.signature.followsEarlierFailure())) {
        deferredFailures.add(failure);
      } else {
        grouper.assignToGroup(failure);
      }
    }
    deferredFailures.forEach(grouper::assignToGroup);
    return grouper.groups;
  }

  /** Returns the error's first match; a later cause replaces a symptom that is not fatal. */
  private static @Nullable SignatureMatch selectPrimaryMatch(ReportedFailure failure) {
    SignatureMatch primary = null;
    for (SignatureMatch match : failure.errorMatches) {
      if (match.isRequiredTextInLog()
          && (primary == null
              || (primary.kind.symptom() && !primary.kind.fatal() && !match.kind.symptom()))) {
        primary = match;
      }
    }
    return primary;
  }

  private void assignToGroup(ReportedFailure failure) {
    SignatureMatch primary = selectPrimaryMatch(failure);
    FailureGroup newGroup = FailureGroup.fromFailure(tool, failure);
    FailureGroup group =
        failure.uninitializedClass == null
            ? null
            : groupByInitializerClass.get(failure.uninitializedClass);
    SignatureMatch rootCause =
        primary == null ? null : applyCauseChainToGroup(newGroup, primary, failure);
    if (group == null && primary != null && rootCause != null) {
      group = findEarlierGroupCausingFailure(failure, primary, rootCause);
    }
    if (group == null || (!group.hasTest() && failure.test != null)) {
      group = newGroup;
      groups.add(newGroup);
      if (rootCause != null) {
        recordLatestGroupOfKind(failure.jvmId, rootCause.kindId, newGroup);
      }
    } else {
      group.addCollateralTest(failure.test);
    }
    if (primary != null && primary.kind.fatal()) {
      crashCountByJvm.merge(failure.jvmId, group.crashedJvm ? 0 : 1, Integer::sum);
      group.crashedJvm = true;
      group.hasAmbiguousCollateral |=
          group != newGroup && crashCountByJvm.getOrDefault(failure.jvmId, 0) > 1;
    }
    if (failure.failedInitializerClass != null) {
      groupByInitializerClass.putIfAbsent(failure.failedInitializerClass, group);
    }
  }

  /** Applies {@code primary} and then each deeper cause to {@code group}, and returns the last. */
  private static SignatureMatch applyCauseChainToGroup(
      FailureGroup group, SignatureMatch primary, ReportedFailure failure) {
    List<SignatureMatch> remaining = new ArrayList<>(failure.errorMatches);
    remaining.addAll(failure.outputMatches);
    SignatureMatch cause = primary;
    for (SignatureMatch next = primary; next != null; ) {
      cause = next;
      group.setCause(cause);
      remaining.remove(cause);
      next = remaining.stream().filter(group::canBeCausedBy).findFirst().orElse(null);
    }
    return cause;
  }

  /** Returns the group in which {@code failure} is collateral, or null. */
  private @Nullable FailureGroup findEarlierGroupCausingFailure(
      ReportedFailure failure, SignatureMatch primary, SignatureMatch rootCause) {
    boolean affectsInvocation = rootCause.kind.collateralRange() == CollateralRange.INVOCATION;
    if (affectsInvocation && !rootCause.kind.symptom()) {
      return latestGroupByKind.get(rootCause.kindId);
    }
    FailureGroup best = null;
    for (FailureGroup group : latestGroupsByJvm.getOrDefault(failure.jvmId, Map.of()).values()) {
      boolean isSameKind = group.getKindId().equals(rootCause.kindId);
      boolean canBeCollateral =
          rootCause == primary
              ? primary.kind.collateralRange() != null
                  && (isSameKind || primary.kind.causeKinds().contains(group.getKindId()))
              : isSameKind
                  && (primary.kind.collateralRange() != null
                      || rootCause.kind.collateralRange() != null);
      // A JVM crashes only once, so a second crash belongs to a different or restarted JVM.
      boolean isSeparateCrash =
          primary.kind.fatal() && !primary.signature.followsEarlierFailure() && group.crashedJvm;
      if (canBeCollateral
          && !isSeparateCrash
          && (best == null || group.crashedJvm || !best.crashedJvm)) {
        best = group;
      }
    }
    return best == null && affectsInvocation ? latestGroupByKind.get(rootCause.kindId) : best;
  }

  private void recordLatestGroupOfKind(String jvmId, String kindId, FailureGroup group) {
    Map<String, FailureGroup> jvmGroups =
        latestGroupsByJvm.computeIfAbsent(jvmId, unused -> new LinkedHashMap<>());
    jvmGroups.remove(kindId); // Moves the kind to the end of the iteration order.
    jvmGroups.put(kindId, group);
    latestGroupByKind.put(kindId, group);
  }
}
