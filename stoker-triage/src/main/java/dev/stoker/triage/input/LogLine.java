package dev.stoker.triage.input;

import dev.stoker.core.Evidence;
import dev.stoker.core.Location;
import dev.stoker.core.Redaction;

/** One line of an input, without color codes and CI prefixes. {@code number} starts at 1. */
public record LogLine(String source, int number, String text) {
  /** Runners print their own lines shorter than this, so longer ones skip pattern matching. */
  public static final int MAX_PARSABLE_LENGTH = 2000;

  private static final int MAX_EXCERPT_LENGTH = 400;

  public LogLine withText(String newText) {
    return new LogLine(source, number, newText);
  }

  public LogLine dropPrefix(int length) {
    return withText(text.substring(length));
  }

  public boolean isWithinParseLengthLimit() {
    return text.length() <= MAX_PARSABLE_LENGTH;
  }

  /** Returns this line stripped, and truncated to {@code MAX_EXCERPT_LENGTH}. */
  public LogLine toExcerpt() {
    return toExcerptAt(0);
  }

  /** Like {@link #toExcerpt}, but the excerpt includes {@code offset}. */
  public LogLine toExcerptAt(int offset) {
    if (text.length() <= MAX_EXCERPT_LENGTH) {
      return withText(text.strip());
    }
    // Truncate only at offset or at a space, because Redaction cannot detect a partial credential.
    int start = offset <= MAX_EXCERPT_LENGTH / 2 ? 0 : offset;
    int end = Math.min(text.length(), start + MAX_EXCERPT_LENGTH);
    boolean isTruncated = end < text.length();
    String excerpt =
        text.substring(start, isTruncated ? Math.max(start, text.lastIndexOf(' ', end)) : end);
    return withText((start > 0 ? "... " : "") + excerpt.strip() + (isTruncated ? " ..." : ""));
  }

  public Evidence toEvidence() {
    return new Evidence(text, new Location(Redaction.clean(source), number));
  }
}
