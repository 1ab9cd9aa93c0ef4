package dev.stoker.triage.signature;

import dev.stoker.core.signature.LogKindDefinition;
import dev.stoker.core.signature.LogSignature;
import dev.stoker.triage.input.LogLine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** An occurrence of a signature on one line. */
public final class SignatureMatch {
  /** The estimated memory of an instance apart from its lines, in characters. */
  private static final int OVERHEAD_CHARS = 200;

  public final String kindId;
  public final LogKindDefinition kind;
  public final LogSignature signature;

  /** The part of the line that the finding's message quotes. */
  public final String quote;

  /** The matching line, then the confirming stack frame and any detail lines. */
  public final List<LogLine> evidenceLines = new ArrayList<>(2);

  /** How many frames have matched the signature's {@code repeatedFrames}. */
  int repeatedFrameCount;

  /** A live view, which grows until the input ends. */
  private final Set<String> seenContextTexts;

  SignatureMatch(
      String kindId,
      LogKindDefinition kind,
      LogSignature signature,
      String quote,
      LogLine line,
      Set<String> seenContextTexts) {
    this.kindId = kindId;
    this.kind = kind;
    this.signature = signature;
    this.quote = quote;
    this.seenContextTexts = seenContextTexts;
    evidenceLines.add(line);
  }

  /** Call this after the whole input is read: pytest prints a test's warnings after its error. */
  public boolean isRequiredTextInLog() {
    return signature.requiredTexts().isEmpty()
        || !Collections.disjoint(signature.requiredTexts(), seenContextTexts);
  }

  public boolean isHarmlessMarkerInLog() {
    return !Collections.disjoint(signature.harmlessWith(), seenContextTexts);
  }

  /** Returns the approximate number of characters that {@code matches} keep in memory. */
  public static int estimateRetainedChars(List<SignatureMatch> matches) {
    int charCount = 0;
    for (SignatureMatch match : matches) {
      charCount += OVERHEAD_CHARS;
      for (LogLine line : match.evidenceLines) {
        charCount += line.text().length();
      }
    }
    return charCount;
  }

  /**
   * Appends this match unless {@code matches} has one of its kind, which bounds the list's size.
   */
  public void addToListIfKindAbsent(List<SignatureMatch> matches) {
    for (SignatureMatch existing : matches) {
      if (existing.kindId.equals(kindId)) {
        return;
      }
    }
    matches.add(this);
  }
}
