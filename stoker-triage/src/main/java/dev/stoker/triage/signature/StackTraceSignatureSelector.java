package dev.stoker.triage.signature;

import dev.stoker.core.signature.LogSignature;
import dev.stoker.triage.input.LogLine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects at most one signature match for each message line, using the adjacent stack frames. */
public final class StackTraceSignatureSelector {
  private static final List<String> RUNTIME_FRAME_PREFIXES =
      List.of("java.", "jdk.", "sun.", "scala.collection.", "scala.runtime.", "scala.Option");
  private static final String CONFTEST_IMPORT_ERROR = "ImportError while loading conftest";
  private static final int MAX_DETAIL_DISTANCE = 16;
  private static final int MAX_EVIDENCE_LINES = 4;

  private final SignatureMatcher signatureMatcher;
  private final boolean isBuildStep;
  private final List<SignatureMatch> matches = new ArrayList<>(1);
  private boolean isAtImport;

  /** The signatures that match the last message line, pending the end of its stack trace. */
  private List<SignatureMatch> candidates = List.of();

  private @Nullable SignatureMatch confirmedCandidate;
  private boolean hasSeenTopFrame;
  private boolean hasIdentifiedRecursion;
  private @Nullable LogLine lastPythonFrame;
  private @Nullable LogLine lastMessage;
  private @Nullable SignatureMatch matchAwaitingDetail;
  private int remainingDetailLines;

  /**
   * @param isBuildStep whether the lines are an error in the build tool's own process
   */
  public StackTraceSignatureSelector(SignatureMatcher signatureMatcher, boolean isBuildStep) {
    this.signatureMatcher = signatureMatcher;
    this.isBuildStep = isBuildStep;
  }

  /** Returns the offset after {@code at } in a Java stack frame, or -1 for any other line. */
  public static int findJavaFrameStartOffset(String text) {
    int indent = measureIndent(text);
    return indent > 0 && text.startsWith("at ", indent) ? indent + 3 : -1;
  }

  public static int measureIndent(String text) {
    int indent = 0;
    while (indent < text.length() && text.charAt(indent) <= ' ') {
      indent++;
    }
    return indent;
  }

  public boolean isBuildStep() {
    return isBuildStep;
  }

  /** Records that the lines were printed while pytest imported a module, before any test ran. */
  public void markAsImportTimeOutput() {
    isAtImport = true;
  }

  /** Processes a Java frame, a Python frame or a message line. */
  public void addLine(LogLine line) {
    String text = line.text();
    int frameStart = findJavaFrameStartOffset(text);
    if (frameStart >= 0) {
      if (!candidates.isEmpty() && confirmedCandidate == null) {
        confirmCandidateByJavaFrame(line, frameStart);
      }
      confirmCandidateByRepeatedFrames(line);
    } else if (text.startsWith("File \"", measureIndent(text))) {
      recordBestCandidateMatch();
      setLastPythonFrame(line);
    } else {
      matchSignaturesInMessageLine(line);
    }
  }

  /** Python prints frames before the message, but pytest can print the innermost one after it. */
  public void setLastPythonFrame(LogLine line) {
    lastPythonFrame = line.isWithinParseLengthLimit() ? line : null;
  }

  /** Ends the current stack trace, and returns a copy of the first match of each kind. */
  public List<SignatureMatch> endStackTraceAndGetMatches() {
    recordBestCandidateMatch();
    return List.copyOf(matches);
  }

  /** Like {@link #endStackTraceAndGetMatches}, but also removes the matches from this instance. */
  public List<SignatureMatch> drainMatches() {
    List<SignatureMatch> drained = endStackTraceAndGetMatches();
    matches.clear();
    return drained;
  }

  /** Adds matches that were drained from another instance. */
  public void addMatches(List<SignatureMatch> drained) {
    matches.addAll(drained);
  }

  /** Ends the last message's stack trace, and records the best candidate as a match. */
  public void recordBestCandidateMatch() {
    if (candidates.isEmpty()) {
      return;
    }
    if (lastPythonFrame != null) {
      confirmCandidateByFrameText(
          lastPythonFrame.withText(lastPythonFrame.text().replace('\\', '/')), true);
    }
    SignatureMatch best =
        confirmedCandidate != null ? confirmedCandidate : selectBestUnconfirmedCandidate();
    if (best != null) {
      best.addToListIfKindAbsent(matches);
      if (best.signature.detailPattern() != null) {
        matchAwaitingDetail = best;
        remainingDetailLines = MAX_DETAIL_DISTANCE;
      }
    }
    candidates = List.of();
    confirmedCandidate = null;
    hasSeenTopFrame = false;
    hasIdentifiedRecursion = false;
    lastPythonFrame = null;
  }

  private void matchSignaturesInMessageLine(LogLine line) {
    recordBestCandidateMatch();
    if (matchAwaitingDetail != null && remainingDetailLines-- > 0) {
      addEvidenceIfDetailPatternMatches(matchAwaitingDetail, line);
    }
    isAtImport |= line.text().startsWith(CONFTEST_IMPORT_ERROR);
    candidates = signatureMatcher.findCandidateMatchesInLine(line);
    if (!candidates.isEmpty()) {
      // The thread name is on the error's line or on the preceding log line.
      confirmCandidateByFrameText(line, false);
      if (lastMessage != null && lastMessage.text().contains(" thread ")) {
        confirmCandidateByFrameText(lastMessage, true);
      }
    } else if (line.text().charAt(0) > ' ') {
      lastPythonFrame = null;
    }
    lastMessage = line;
  }

  private void confirmCandidateByJavaFrame(LogLine line, int frameStart) {
    confirmCandidateByFrameText(line, true);
    String text = line.text();
    int classNameStart =
        text.startsWith("app//", frameStart) ? frameStart + "app//".length() : frameStart;
    if (hasSeenTopFrame || startsWithAny(text, classNameStart, RUNTIME_FRAME_PREFIXES)) {
      return;
    }
    hasSeenTopFrame = true;
    for (SignatureMatch candidate : candidates) {
      if (confirmedCandidate == null
          && startsWithAny(text, classNameStart, candidate.signature.topFrame())) {
        confirmedCandidate = candidate;
        candidate.evidenceLines.add(line.toExcerpt());
      }
    }
  }

  /** Replaces a candidate that a single frame confirmed. */
  private void confirmCandidateByRepeatedFrames(LogLine line) {
    for (SignatureMatch candidate : candidates) {
      if (!hasIdentifiedRecursion
          && candidate.signature.matchesRepeatedFrame(line.text())
          && ++candidate.repeatedFrameCount == LogSignature.MIN_REPEATED_FRAME_COUNT) {
        hasIdentifiedRecursion = true;
        confirmedCandidate = candidate;
        candidate.evidenceLines.add(line.toExcerpt());
      }
    }
  }

  private static boolean startsWithAny(String text, int offset, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (text.startsWith(prefix, offset)) {
        return true;
      }
    }
    return false;
  }

  /** Confirms the first candidate that has one of its {@code frames} in {@code line}. */
  private void confirmCandidateByFrameText(LogLine line, boolean addAsEvidence) {
    for (SignatureMatch candidate : candidates) {
      for (String frame : candidate.signature.frames()) {
        if (confirmedCandidate == null && line.text().contains(frame)) {
          confirmedCandidate = candidate;
          if (addAsEvidence) {
            candidate.evidenceLines.add(line.toExcerpt());
          }
        }
      }
    }
  }

  /** Selects the first in catalog order, unless a later one is more specific or is its cause. */
  private @Nullable SignatureMatch selectBestUnconfirmedCandidate() {
    SignatureMatch best = null;
    for (SignatureMatch candidate : candidates) {
      LogSignature signature = candidate.signature;
      boolean applies =
          !signature.requiresStackTrace()
              && (isBuildStep || !signature.buildStep())
              && (isAtImport || !signature.atImport());
      if (applies
          && (best == null
              || signature.buildStep()
              || signature.atImport()
              || best.kind.causeKinds().contains(candidate.kindId))) {
        best = candidate;
      }
    }
    return best;
  }

  private void addEvidenceIfDetailPatternMatches(SignatureMatch match, LogLine line) {
    String regex = match.signature.detailPattern();
    if (regex != null
        && match.evidenceLines.size() < MAX_EVIDENCE_LINES
        && line.isWithinParseLengthLimit()
        && signatureMatcher.getPattern(regex).matcher(line.text()).find()) {
      match.evidenceLines.add(line.toExcerpt());
    }
  }
}
