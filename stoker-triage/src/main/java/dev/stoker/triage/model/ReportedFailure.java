package dev.stoker.triage.model;

import dev.stoker.core.Location;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.signature.SignatureMatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failed test or build step, as a log or an XML report describes it. */
public final class ReportedFailure {
  /** The line that reports the failure. */
  public final LogLine headingLine;

  /** Matches in its error message and stack trace. */
  public final List<SignatureMatch> errorMatches = new ArrayList<>(1);

  /** Matches in the output printed while it ran. They can only be causes of its error. */
  public List<SignatureMatch> outputMatches = List.of();

  /** Null for a build step. */
  public @Nullable TestName test;

  /** Equal for failures that occurred in the same JVM. */
  public String jvmId;

  /** The first line of its error. */
  public @Nullable LogLine errorLine;

  /** The first line of the innermost cause, if the error has one. */
  public @Nullable LogLine causeLine;

  public @Nullable Location location;

  /** The outermost class whose static initializer threw this error. */
  public @Nullable String failedInitializerClass;

  /** The class in {@code Could not initialize class}, whose static initializer failed earlier. */
  public @Nullable String uninitializedClass;

  /** Whether the runner omitted the message or the stack trace. */
  public boolean lacksDetails;

  public ReportedFailure(@Nullable TestName test, LogLine headingLine, String jvmId) {
    this.test = test;
    this.headingLine = headingLine.toExcerpt();
    this.jvmId = jvmId;
  }

  /** Copies {@code outputMatches} first, because several failures can share one list. */
  public void addOutputMatches(List<SignatureMatch> matches) {
    if (!matches.isEmpty()) {
      List<SignatureMatch> combined = new ArrayList<>(outputMatches);
      matches.forEach(match -> match.addToListIfKindAbsent(combined));
      outputMatches = combined;
    }
  }

  /** Adds the details from another input's record of the same failure. */
  public void mergeDuplicate(ReportedFailure duplicate) {
    duplicate.errorMatches.forEach(match -> match.addToListIfKindAbsent(errorMatches));
    addOutputMatches(duplicate.outputMatches);
    if (errorLine == null || (lacksDetails && !duplicate.lacksDetails)) {
      errorLine = duplicate.errorLine;
      causeLine = duplicate.causeLine;
      failedInitializerClass = duplicate.failedInitializerClass;
      uninitializedClass = duplicate.uninitializedClass;
      lacksDetails = duplicate.lacksDetails;
    }
    if (location == null) {
      location = duplicate.location;
    }
  }

  /** Returns the approximate number of characters that this failure keeps in memory. */
  public int estimateRetainedChars() {
    return headingLine.text().length()
        + (test == null ? 0 : 2 * test.displayName().length())
        + (errorLine == null ? 0 : errorLine.text().length())
        + (causeLine == null ? 0 : causeLine.text().length())
        + (location == null ? 0 : location.file().length())
        + SignatureMatch.estimateRetainedChars(errorMatches)
        + SignatureMatch.estimateRetainedChars(outputMatches);
  }
}
