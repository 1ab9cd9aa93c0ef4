package dev.stoker.triage.input;

import dev.stoker.core.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Splits bytes into normalized, non-empty lines, in bounded memory. A carriage return also ends a
 * line, to separate progress bars, but only a line feed increments the line number.
 */
public final class LineSplitter {
  private final String source;
  private final Consumer<LogLine> onLine;
  private final LineNormalizer normalizer = new LineNormalizer();
  private byte[] buffer = new byte[256];
  private int bufferedBytes;

  /** The length of the unterminated line, including the bytes that were not buffered. */
  private long pendingLineBytes;

  private int lineNumber;

  public LineSplitter(String source, int firstLineNumber, Consumer<LogLine> onLine) {
    this.source = source;
    this.lineNumber = firstLineNumber;
    this.onLine = onLine;
  }

  public void write(byte[] bytes, int offset, int count) {
    int end = offset + count;
    int start = offset;
    for (int i = findLineEnd(bytes, start, end); i < end; i = findLineEnd(bytes, start, end)) {
      if (bufferedBytes == 0) {
        emitLine(bytes, start, Math.min(i - start, InputLimits.MAX_SEARCHED_LINE_BYTES));
      } else {
        appendToBuffer(bytes, start, i - start);
        flush();
      }
      if (bytes[i] == '\n' && lineNumber < Integer.MAX_VALUE) {
        lineNumber++;
      }
      start = i + 1;
    }
    appendToBuffer(bytes, start, end - start);
  }

  /** Emits the buffered bytes as a line. Call it at the end of the input. */
  public void flush() {
    int count = bufferedBytes;
    bufferedBytes = 0;
    pendingLineBytes = 0;
    emitLine(buffer, 0, count);
  }

  private static int findLineEnd(byte[] bytes, int start, int end) {
    for (int i = start; i < end; i++) {
      byte b = bytes[i];
      if (b <= '\r' && (b == '\n' || b == '\r')) {
        return i;
      }
    }
    return end;
  }

  private void appendToBuffer(byte[] bytes, int start, int count) {
    pendingLineBytes += count;
    if (pendingLineBytes > InputLimits.MAX_LINE_BYTES) {
      throw new InputRejectedException(
          "has a line longer than the limit of " + Bytes.formatSize(InputLimits.MAX_LINE_BYTES));
    }
    int copyCount = Math.min(count, InputLimits.MAX_SEARCHED_LINE_BYTES - bufferedBytes);
    if (bufferedBytes + copyCount > buffer.length) {
      buffer =
          Arrays.copyOf(
              buffer,
              Math.min(InputLimits.MAX_SEARCHED_LINE_BYTES, 2 * (bufferedBytes + copyCount)));
    }
    System.arraycopy(bytes, start, buffer, bufferedBytes, copyCount);
    bufferedBytes += copyCount;
  }

  private void emitLine(byte[] bytes, int start, int count) {
    if (count > 0) {
      String text =
          normalizer.normalizeLine(new String(bytes, start, count, StandardCharsets.UTF_8));
      if (!text.isEmpty()) {
        onLine.accept(new LogLine(source, lineNumber, text));
      }
    }
  }
}
