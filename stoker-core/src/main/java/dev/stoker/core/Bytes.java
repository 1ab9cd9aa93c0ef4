package dev.stoker.core;

import java.math.BigInteger;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats byte sizes. Units are powers of 1024, as in JVM flags. */
public final class Bytes {
  public static final long KB = 1024;
  public static final long MB = 1024 * KB;
  public static final long GB = 1024 * MB;

  private static final Pattern SIZE = Pattern.compile("(\\d{1,19})\\s*(?:([kmgt])i?)?(b?)");

  private Bytes() {}

  /** Reads {@code 512m} or {@code 2GB}. A bare number counts in {@code defaultUnit}. */
  public static OptionalLong parse(String text, long defaultUnit) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return OptionalLong.empty();
    }
    long unit = size.group(3).isEmpty() ? defaultUnit : 1;
    if (size.group(2) != null) {
      unit = 1L << (10 * ("kmgt".indexOf(size.group(2)) + 1));
    }
    BigInteger bytes = new BigInteger(size.group(1)).multiply(BigInteger.valueOf(unit));
    return bytes.bitLength() < 64 ? OptionalLong.of(bytes.longValue()) : OptionalLong.empty();
  }

  /** For a message: {@code 71 MB}, {@code 1.5 GB}. */
  public static String formatSize(long bytes) {
    if (bytes >= GB) {
      return String.format(Locale.ROOT, "%.1f GB", (double) bytes / GB).replace(".0 ", " ");
    }
    if (bytes >= MB) {
      return Math.round((double) bytes / MB) + " MB";
    }
    return bytes >= KB ? Math.round((double) bytes / KB) + " KB" : bytes + " bytes";
  }

  /** For {@code -Xmx} and {@code spark.driver.memory}, rounded down to a megabyte. */
  public static String formatForJvm(long bytes) {
    return bytes % GB == 0 ? bytes / GB + "g" : bytes / MB + "m";
  }
}
