package dev.stoker.triage.input;

import dev.stoker.core.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** An input's content, decompressed if it is gzip, and the format that its first bytes indicate. */
public record DecompressedInput(InputStream content, boolean isXml) {
  private static final int HEADER_BYTES = 1024;
  private static final int GZIP_BUFFER_BYTES = 1 << 16;

  /** Group 1 is the byte order mark and whitespace, which an XML parser would reject. */
  private static final Pattern XML_START =
      Pattern.compile("((?:\u00ef\u00bb\u00bf)?\\s*+)<(?:\\?xml|testsuite|!DOCTYPE testsuite)");

  /** Smaller content can have any compression ratio. */
  private static final long MIN_BYTES_FOR_RATIO_CHECK = 64 * Bytes.MB;

  /**
   * @throws InputRejectedException if the content is empty, binary, UTF-16 or a zip archive
   */
  public static DecompressedInput open(InputStream rawStream) throws IOException {
    PushbackInputStream stream = new PushbackInputStream(rawStream, HEADER_BYTES);
    if (peekBytes(stream, 2).equals("\u001f\u008b")) {
      stream = new PushbackInputStream(decompressGzip(stream), HEADER_BYTES);
    }
    String header = peekBytes(stream, HEADER_BYTES);
    if (header.length() < HEADER_BYTES && header.isBlank()) {
      throw new InputRejectedException("is empty");
    }
    if (header.startsWith("\u00ff\u00fe") || header.startsWith("\u00fe\u00ff")) {
      throw new InputRejectedException("is UTF-16; save it as UTF-8");
    }
    if (header.startsWith("PK\u0003\u0004")) {
      throw new InputRejectedException("is a zip archive; extract it and pass the directory");
    }
    long controlCount =
        header.chars().filter(c -> c < '\u0007' || (c > '\r' && c < '\u001b')).count();
    if (controlCount * 50 > header.length()) {
      throw new InputRejectedException("is binary, not a log or a test report");
    }
    Matcher xmlStart = XML_START.matcher(header);
    boolean isXml = xmlStart.lookingAt();
    stream.skipNBytes(isXml ? xmlStart.end(1) : 0);
    return new DecompressedInput(stream, isXml);
  }

  /** Returns the next {@code count} bytes, one per character, without consuming them. */
  private static String peekBytes(PushbackInputStream stream, int count) throws IOException {
    byte[] bytes = stream.readNBytes(count);
    stream.unread(bytes);
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static InputStream decompressGzip(InputStream stream) throws IOException {
    CountingInputStream compressed = new CountingInputStream(stream, unused -> {});
    return new CountingInputStream(
        new GZIPInputStream(compressed, GZIP_BUFFER_BYTES),
        decompressedBytes -> {
          if (decompressedBytes > InputLimits.MAX_DECOMPRESSED_BYTES) {
            throw new InputRejectedException(
                "decompresses to more than the limit of "
                    + Bytes.formatSize(InputLimits.MAX_DECOMPRESSED_BYTES));
          }
          if (decompressedBytes > MIN_BYTES_FOR_RATIO_CHECK
              && decompressedBytes / compressed.getByteCount()
                  > InputLimits.MAX_COMPRESSION_RATIO) {
            throw new InputRejectedException(
                "decompresses to more than the limit of "
                    + InputLimits.MAX_COMPRESSION_RATIO
                    + " times its size");
          }
        });
  }
}
