package dev.stoker.triage.input;

import dev.stoker.core.Bytes;

/** The size limits in docs/triage.md, and counters for those that apply across all inputs. */
public final class InputLimits {
  /** The rest of a longer line is discarded. Spark prints a whole query plan on one line. */
  static final int MAX_SEARCHED_LINE_BYTES = 1 << 20;

  static final long MAX_LINE_BYTES = 256 * Bytes.MB;
  static final long MAX_DECOMPRESSED_BYTES = 8 * Bytes.GB;
  static final int MAX_COMPRESSION_RATIO = 500;
  public static final int MAX_XML_DEPTH = 100;

  /** The XML parser buffers a whole tag, including its attributes. */
  public static final long MAX_XML_TAG_BYTES = 8 * Bytes.MB;

  public static final int MAX_FAILURES = 20_000;

  /** Test names and evidence that stay in memory. */
  private static final int MAX_RETAINED_CHARS = 24 << 20;

  private int failureCount;
  private long retainedChars;

  public void incrementAndCheckFailureCount() {
    if (++failureCount > MAX_FAILURES) {
      throw new InputRejectedException("has more failed tests than the limit of " + MAX_FAILURES);
    }
  }

  public void addAndCheckRetainedChars(int charCount) {
    retainedChars += charCount;
    if (retainedChars > MAX_RETAINED_CHARS) {
      throw new InputRejectedException(
          "has more error text than the limit of " + Bytes.formatSize(MAX_RETAINED_CHARS));
    }
  }

  /** Subtracts discarded failures and their text from the counters. */
  public void subtractDiscardedFailures(int releasedFailures, long releasedChars) {
    failureCount -= releasedFailures;
    retainedChars -= releasedChars;
  }
}
