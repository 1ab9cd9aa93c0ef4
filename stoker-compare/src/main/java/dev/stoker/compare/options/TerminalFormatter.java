package dev.stoker.compare.options;

import dev.stoker.compare.support.SparkReflection;
import java.io.Console;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;

/** Wraps, truncates and colors text for a terminal that is {@code width} cells wide. */
public record TerminalFormatter(int width, boolean colorEnabled) {
  public static final String RED = "\033[31m";
  public static final String GREEN = "\033[32m";
  public static final String YELLOW = "\033[33m";

  private static final String RESET = "\033[0m";
  private static final String ELLIPSIS = "...";
  private static final int MIN_WIDTH = 40;
  private static final int DEFAULT_WIDTH = 100;

  public TerminalFormatter {
    width = Math.max(MIN_WIDTH, width);
  }

  public static TerminalFormatter forCurrentProcess() {
    return fromEnvironment(System.getenv(), isInteractive());
  }

  static TerminalFormatter fromEnvironment(Map<String, String> environment, boolean interactive) {
    return new TerminalFormatter(
        NumberUtils.toInt(environment.get("COLUMNS"), DEFAULT_WIDTH),
        interactive
            && environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(environment.get("TERM")));
  }

  @SuppressWarnings("SystemConsoleNull")
  private static boolean isInteractive() {
    Console console = System.console();
    // Since Java 22, a process with redirected streams can have a console too.
    return console != null
        && (Runtime.version().feature() < 22 || SparkReflection.isTerminal(console));
  }

  public String applyColor(String ansiCode, String text) {
    return colorEnabled ? ansiCode + text + RESET : text;
  }

  /** Returns the number of terminal cells that {@code text} occupies. */
  public static int getDisplayWidth(String text) {
    return text.codePoints().map(TerminalFormatter::getCodePointWidth).sum();
  }

  private static int getCodePointWidth(int codePoint) {
    if (codePoint < 0x300) {
      return 1;
    } else if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean isWide =
        (codePoint >= 0x1100 && codePoint <= 0x115F)
            || (codePoint >= 0x2E80 && codePoint <= 0xA4CF)
            || (codePoint >= 0xAC00 && codePoint <= 0xD7A3)
            || (codePoint >= 0xF900 && codePoint <= 0xFAFF)
            || (codePoint >= 0xFF00 && codePoint <= 0xFF60)
            || (codePoint >= 0x1F300 && codePoint <= 0x1FAFF)
            || (codePoint >= 0x20000 && codePoint <= 0x3FFFD);
    return isWide ? 2 : 1;
  }

  /** Shortens {@code text} to at most {@code maxWidth} cells, ending it with an ellipsis. */
  public static String truncateText(String text, int maxWidth) {
    if (getDisplayWidth(text) <= maxWidth) {
      return text;
    }
    int end = 0;
    int usedWidth = 0;
    while ((usedWidth += getCodePointWidth(text.codePointAt(end)))
        <= maxWidth - ELLIPSIS.length()) {
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + ELLIPSIS;
  }

  /** Breaks {@code text} at spaces into lines of at most {@code width} cells. */
  public String wrapText(String text) {
    StringBuilder wrapped = new StringBuilder();
    int lineWidth = 0;
    for (String word : text.split(" ")) {
      String truncated = truncateText(word, width);
      if (lineWidth > 0) {
        boolean fitsOnLine = lineWidth + 1 + getDisplayWidth(truncated) <= width;
        wrapped.append(fitsOnLine ? ' ' : '\n');
        lineWidth = fitsOnLine ? lineWidth + 1 : 0;
      }
      wrapped.append(truncated);
      lineWidth += getDisplayWidth(truncated);
    }
    return wrapped.toString();
  }
}
