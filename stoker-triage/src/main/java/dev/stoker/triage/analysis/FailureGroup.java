package dev.stoker.triage.analysis;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.FingerprintTextNormalizer;
import dev.stoker.core.KindCatalogue;
import dev.stoker.core.KindIds;
import dev.stoker.core.Location;
import dev.stoker.core.Redaction;
import dev.stoker.core.Severity;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.SignatureMatch;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One root cause and the tests that failed because of it. It becomes one finding. */
final class FailureGroup {

  private static final int MAX_EVIDENCE_LINES = 8;

  private final BuildTool tool;
  private final Set<LogLine> evidenceLines = new LinkedHashSet<>();
  private final Set<String> collateralTests = new LinkedHashSet<>();
  private final @Nullable String testName;
  private @Nullable Location location;
  private boolean lacksDetails;
  private String kindId;
  private String quote;
  private @Nullable SignatureMatch cause;

  /** Whether the cause is known to have crashed the JVM. */
  boolean crashedJvm;

  /** Whether the collateral tests could also belong to another group. */
  boolean hasAmbiguousCollateral;

  FailureGroup(
      BuildTool tool, @Nullable TestName test, String kindId, @Nullable LogLine quotedLine) {
    this.tool = tool;
    this.testName = test == null ? null : test.displayName();
    this.kindId = kindId;
    this.quote = quotedLine == null ? "" : quotedLine.text();
    addEvidence(quotedLine);
  }

  /**
   * Creates a {@code test-failure} or {@code build-failure}, which {@link #setCause} can refine.
   */
  static FailureGroup fromFailure(BuildTool tool, ReportedFailure failure) {
    String kindId = failure.test == null ? KindIds.BUILD_FAILURE : KindIds.TEST_FAILURE;
    LogLine errorLine = failure.errorLine;
    boolean isWrapperException =
        errorLine != null
            && (errorLine.text().contains("Py4JJavaError")
                || errorLine.text().startsWith("Execution failed for task ")
                || errorLine.text().endsWith("Exception:")
                || errorLine.text().endsWith("InInitializerError"));
    LogLine quotedLine =
        isWrapperException && failure.causeLine != null ? failure.causeLine : errorLine;
    FailureGroup group = new FailureGroup(tool, failure.test, kindId, quotedLine);
    group.addEvidence(errorLine == null ? failure.headingLine : errorLine);
    group.addEvidence(failure.causeLine);
    group.location = failure.location;
    group.lacksDetails = failure.lacksDetails;
    return group;
  }

  String getKindId() {
    return kindId;
  }

  /**
   * Apart from compilation errors, a build tool's final error usually repeats that tests failed.
   */
  boolean isGenericBuildFailure() {
    return kindId.equals(KindIds.BUILD_FAILURE) && !quote.contains("ompil");
  }

  boolean hasTest() {
    return testName != null;
  }

  boolean canBeCausedBy(SignatureMatch match) {
    return cause != null && cause.kind.causeKinds().contains(match.kindId);
  }

  boolean isSymptomOnly() {
    return cause != null && cause.kind.symptom();
  }

  /** Replaces the cause. The evidence for a previous cause follows that of {@code newCause}. */
  void setCause(SignatureMatch newCause) {
    List<LogLine> previousEvidence = cause == null ? List.of() : List.copyOf(evidenceLines);
    evidenceLines.clear();
    newCause.evidenceLines.forEach(this::addEvidence);
    previousEvidence.forEach(this::addEvidence);
    cause = newCause;
    kindId = newCause.kindId;
    quote = newCause.quote;
  }

  void addEvidence(@Nullable LogLine line) {
    if (line != null
        && evidenceLines.size() < MAX_EVIDENCE_LINES
        && evidenceLines.stream().noneMatch(existing -> existing.text().equals(line.text()))) {
      evidenceLines.add(line);
    }
  }

  void addCollateralTest(@Nullable TestName test) {
    if (test != null) {
      collateralTests.add(test.displayName());
    }
  }

  void mergeDuplicate(FailureGroup duplicate) {
    collateralTests.addAll(duplicate.collateralTests);
  }

  /** Returns a key that is equal for groups that one log repeats, or that two logs both report. */
  String computeDeduplicationKey() {
    return kindId + "\n" + (testName == null && cause == null ? quote : testName);
  }

  /** Returns 0 for a known cause, 1 for an unknown cause, and 2 for a {@code test-failure}. */
  int getSortRank() {
    return kindId.equals(KindIds.TEST_FAILURE) ? 2 : cause == null || isSymptomOnly() ? 1 : 0;
  }

  Finding toFinding() {
    String redactedName = testName == null ? null : Redaction.clean(testName);
    List<String> otherTests =
        collateralTests.stream()
            .map(Redaction::clean)
            .distinct()
            .filter(name -> !name.equals(redactedName))
            .toList();
    Finding.Builder finding =
        Finding.of(kindId, formatMessage())
            .severity(Severity.ERROR)
            .tool(tool)
            .test(redactedName)
            .identity(testName == null ? "null" : FingerprintTextNormalizer.normalize(testName))
            .at(
                location == null
                    ? null
                    : new Location(Redaction.clean(location.file()), location.line()))
            .collateral(otherTests)
            .evidence(evidenceLines.stream().map(LogLine::toEvidence).toList());
    if (lacksDetails && kindId.equals(KindIds.TEST_FAILURE)) {
      finding.fix(
          tool == BuildTool.GRADLE
              ? "Gradle's console omits the error message. Also pass build/test-results to stoker triage."
              : "This log has no traceback for the test. Pass the JUnit XML report to stoker triage, or run pytest with --tb=short.");
    } else if (cause != null && cause.signature.fix() != null) {
      finding.fix(cause.signature.fix());
    }
    return finding.build();
  }

  private String formatMessage() {
    StringBuilder message = new StringBuilder();
    if (!kindId.equals(KindIds.TEST_FAILURE) || quote.isEmpty()) {
      message.append(
          lacksDetails && cause == null ? "A test failed" : KindCatalogue.getKind(kindId).title());
      message.append(quote.isEmpty() ? "." : ": ");
    }
    message.append(quote);
    String notes = isSymptomOnly() ? " The input does not show the cause." : "";
    if (hasAmbiguousCollateral) {
      notes +=
          " Several JVMs crashed, and the input does not show which one ran each collateral test.";
    }
    return message + (notes.isEmpty() || quote.endsWith(".") ? "" : ".") + notes;
  }
}
