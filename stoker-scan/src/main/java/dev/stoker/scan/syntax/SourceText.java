package dev.stoker.scan.syntax;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text of one source file. Offsets count UTF-8 bytes, as tree-sitter's do. */
public final class SourceText {
  public static final int MAX_MEGABYTES = 8;

  private static final List<String> SPARK_NAMES =
      List.of(
          "spark",
          "Spark",
          "unpersist",
          "withColumn",
          "RDD",
          "rdd",
          "StorageLevel",
          "Dataset<Row>");
  private static final Pattern DATAFRAME_CACHE_CALL =
      Pattern.compile("df\\w{0,40}\\.(cache|persist)\\(");
  private static final List<String> OTHER_DATAFRAME_LIBRARIES =
      List.of("dask", "polars", "tensorflow", "ibis");

  public final String displayPath;
  public final SourceLanguage language;
  public final byte[] bytes;

  /** {@link #bytes} decoded as Latin-1, so that a string index equals a byte offset. */
  public final String latin1Text;

  private int @Nullable [] lineStarts;

  public SourceText(String displayPath, SourceLanguage language, String text) {
    this.displayPath = displayPath;
    this.language = language;
    this.bytes = text.replace("\r\n", "\n").replace('\r', '\n').getBytes(StandardCharsets.UTF_8);
    this.latin1Text = new String(bytes, StandardCharsets.ISO_8859_1);
  }

  public static SourceText read(Path file, String displayPath, SourceLanguage language)
      throws IOException {
    if (Files.size(file) > MAX_MEGABYTES << 20) {
      throw new UnscannableFileException("is larger than the limit of " + MAX_MEGABYTES + " MB");
    }
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw new UnscannableFileException("is binary or UTF-16; scan reads UTF-8 text");
    }
    return new SourceText(displayPath, language, text);
  }

  public String getText(int start, int end) {
    return new String(bytes, start, end - start, StandardCharsets.UTF_8);
  }

  /** Returns the identifiers between two offsets, including those in comments and strings. */
  public Set<String> getWords(int start, int end) {
    Set<String> words = new HashSet<>();
    int wordStart = start;
    for (int i = start; i <= end; i++) {
      if (i == end || !isIdentifierByte(bytes[i])) {
        if (i > wordStart) {
          words.add(getText(wordStart, i));
        }
        wordStart = i + 1;
      }
    }
    return words;
  }

  public static boolean isIdentifierByte(byte b) {
    return b < 0
        || (b >= 'a' && b <= 'z')
        || (b >= 'A' && b <= 'Z')
        || (b >= '0' && b <= '9')
        || b == '_'
        || b == '$';
  }

  /** Returns the 1-based number of the line that contains {@code offset}. */
  public int getLineNumber(int offset) {
    int index = Arrays.binarySearch(getLineStarts(), offset);
    return index >= 0 ? index + 1 : -index - 1;
  }

  int getLineStart(int line) {
    return getLineStarts()[line - 1];
  }

  public String getLineText(int line) {
    int end = line < getLineStarts().length ? getLineStart(line + 1) : bytes.length;
    return getText(getLineStart(line), end).replace("\uFEFF", "").strip();
  }

  private int[] getLineStarts() {
    if (lineStarts == null) {
      lineStarts =
          IntStream.rangeClosed(0, bytes.length)
              .filter(i -> i == 0 || bytes[i - 1] == '\n')
              .toArray();
    }
    return lineStarts;
  }

  public static String toPortablePath(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  /** Other libraries also have a {@code cache()}, so the rules require a Spark-specific name. */
  public boolean usesSpark() {
    return SPARK_NAMES.stream().anyMatch(latin1Text::contains)
        || (DATAFRAME_CACHE_CALL.matcher(latin1Text).find()
            && OTHER_DATAFRAME_LIBRARIES.stream().noneMatch(latin1Text::contains));
  }
}
