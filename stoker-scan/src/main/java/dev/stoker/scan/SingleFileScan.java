package dev.stoker.scan;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.FingerprintTextNormalizer;
import dev.stoker.core.KindIds;
import dev.stoker.core.Location;
import dev.stoker.core.Redaction;
import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TestLifecycleRole;
import dev.stoker.scan.resolve.CacheReturningCallMarker;
import dev.stoker.scan.resolve.FileWordIndex;
import dev.stoker.scan.resolve.ProjectIndex;
import dev.stoker.scan.rules.CacheLifecycleRule;
import dev.stoker.scan.rules.DriverMemoryRule;
import dev.stoker.scan.rules.PlanGrowthRule;
import dev.stoker.scan.rules.RuleViolation;
import dev.stoker.scan.rules.SharedSessionRule;
import dev.stoker.scan.rules.SuppressionComments;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxNode;
import dev.stoker.scan.syntax.SyntaxTree;
import dev.stoker.scan.syntax.SyntaxTreeCache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the rules on one file and holds the results for cross-file processing. */
final class SingleFileScan {
  /**
   * A finding that {@link TestSetupFindingFilter} may still discard.
   *
   * @param resolvedByCleanup whether a per-test cleanup hook resolves it
   * @param stoppedSession the name of the stopped session, if any; a per-test session of that name
   *     resolves it
   */
  record CandidateFinding(
      Finding finding, boolean resolvedByCleanup, @Nullable String stoppedSession) {}

  private static final int MAX_EVIDENCE_LENGTH = 200;

  final Path file;
  final List<CandidateFinding> candidates = new ArrayList<>();
  final List<String> problems = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** The type names in the file's class headers: base classes and JUnit extensions. */
  final Set<String> baseTypeNames = new HashSet<>();

  final Set<String> perTestSessions = new HashSet<>();
  boolean hasPerTestCleanup;

  final List<CacheReturningFunction> cacheReturningFunctions = new ArrayList<>();

  /** Null after a read error, and in a rescan. */
  @Nullable FileWordIndex wordIndex;

  private final Map<String, Integer> identityCounts = new HashMap<>();
  private List<String> redactedLines = List.of();

  SingleFileScan(Path file) {
    this.file = file;
  }

  /** {@code projectIndex} is null in the first pass, before any cross-file information exists. */
  void scanSource(
      SourceText source, SyntaxTreeCache treeCache, @Nullable ProjectIndex projectIndex) {
    try (SyntaxTree tree = treeCache.parseOrCopyCachedTree(file, source)) {
      LoweredFile loweredFile = new LoweredFile(tree);
      if (source.usesSpark()) {
        if (projectIndex != null) {
          CacheReturningCallMarker.markCacheReturningCalls(file, loweredFile, projectIndex);
        }
        applyRules(loweredFile, new SuppressionComments(tree));
      }
      recordRelevantSyntaxErrors(tree, loweredFile);
    }
  }

  private void applyRules(LoweredFile loweredFile, SuppressionComments suppressions) {
    warnings.addAll(suppressions.getUnknownKindWarnings());
    SharedSessionRule sessionRule = new SharedSessionRule(loweredFile);
    hasPerTestCleanup = sessionRule.hasPerTestCleanup();
    perTestSessions.addAll(sessionRule.getPerTestSessionNames());

    Map<RuleViolation, String> stops = sessionRule.findSharedSessionStops();
    List<RuleViolation> violations =
        new ArrayList<>(
            CacheLifecycleRule.findViolations(
                loweredFile,
                (function, result) ->
                    cacheReturningFunctions.add(
                        CacheReturningFunction.of(file, function, result))));
    violations.addAll(PlanGrowthRule.findViolations(loweredFile));
    violations.addAll(sessionRule.findMissingCleanups());
    violations.addAll(stops.keySet());
    violations.addAll(DriverMemoryRule.findViolations(loweredFile));
    violations.sort(Comparator.comparingInt(violation -> violation.position().nameOffset()));
    for (RuleViolation violation : violations) {
      if (!suppressions.isSuppressed(violation)) {
        boolean resolvedByCleanup =
            violation.kind().equals(KindIds.NO_CLEANUP)
                || (violation.kind().equals(KindIds.CACHE_LEAK)
                    && violation.routine().role == TestLifecycleRole.TEST);
        String messageSuffix =
            suppressions.hasMatchingComment(violation)
                ? " The stoker: ignore comment needs a reason."
                : "";
        candidates.add(
            new CandidateFinding(
                createFinding(loweredFile.source, violation, messageSuffix),
                resolvedByCleanup,
                stops.get(violation)));
      }
    }
  }

  private Finding createFinding(SourceText source, RuleViolation violation, String messageSuffix) {
    Evidence line = createEvidence(source, violation.position());
    String function = violation.routine().getQualifiedName();
    String identity = function + "\n" + getFingerprintText(source, violation.position());
    // The occurrence number distinguishes identical lines in one function. Baselines depend on the
    // format of the identity.
    int occurrence = identityCounts.merge(violation.kind() + identity, 1, Integer::sum);
    Finding.Builder finding =
        Finding.of(violation.kind(), violation.message() + messageSuffix)
            .at(line.source())
            .test(
                violation.routine().role == TestLifecycleRole.TEST
                    ? Redaction.clean(function)
                    : null)
            .identity(identity + "\n" + occurrence)
            .evidence(List.of(line));
    if (violation.relatedPosition() != null) {
      finding.evidence(List.of(createEvidence(source, violation.relatedPosition())));
    }
    return (violation.fix() == null ? finding : finding.fix(violation.fix())).build();
  }

  /** Part of the baseline format, including the second pass over the truncated line. */
  private static String getFingerprintText(SourceText source, SourcePosition position) {
    String text = source.getLineText(source.getLineNumber(position.nameOffset()));
    return FingerprintTextNormalizer.normalize(truncate(FingerprintTextNormalizer.normalize(text)));
  }

  private Evidence createEvidence(SourceText source, SourcePosition position) {
    if (redactedLines.isEmpty()) {
      // The whole file, since a secret's name may be on an earlier line than its value.
      String content = source.getText(0, source.bytes.length).replace("\uFEFF", "");
      redactedLines =
          List.of(Redaction.redactFileContent(source.displayPath, content).split("\n", -1));
    }
    int line = source.getLineNumber(position.nameOffset());
    return new Evidence(
        truncate(redactedLines.get(line - 1).strip()), new Location(source.displayPath, line));
  }

  private static String truncate(String text) {
    return text.length() > MAX_EVIDENCE_LENGTH
        ? text.substring(0, MAX_EVIDENCE_LENGTH) + "..."
        : text;
  }

  /**
   * The grammars reject some valid code, so this reports a syntax error only at the end of the file
   * or in a routine that could have a finding.
   */
  private void recordRelevantSyntaxErrors(SyntaxTree tree, LoweredFile loweredFile) {
    SourceText source = loweredFile.source;
    Optional<SyntaxNode> lastError = tree.getRoot().findLastError();
    if (lastError.isPresent()
        && source.getLineNumber(lastError.get().getEndOffset())
            >= source.getLineNumber(source.latin1Text.stripTrailing().length())) {
      problems.add(
          source.displayPath
              + " is truncated or has unsupported syntax at line "
              + lastError.get().getLineNumber()
              + "; the surrounding code was not scanned.");
      return;
    }
    for (Routine routine : loweredFile.getRoutines()) {
      if (routine.syntaxErrorLine > 0
          && (loweredFile.mayRoutineCreateCache(routine)
              || routine.containsAnyWord(SparkApiClassifier.SESSION_FACTORIES)
              || routine.containsWord("stop"))) {
        problems.add(
            source.displayPath
                + " has invalid or unsupported syntax at line "
                + routine.syntaxErrorLine
                + "; "
                + routine.name
                + " was not scanned.");
      }
    }
  }
}
