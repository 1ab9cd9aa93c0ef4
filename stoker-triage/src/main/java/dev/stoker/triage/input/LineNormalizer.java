package dev.stoker.triage.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the escape sequences and prefixes that terminals and CI systems add to a line. */
final class LineNormalizer {
  private static final String ISO_TIMESTAMP =
      "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,20}+(?:Z|[+-][\\d:]{4,5})";

  private static final Pattern ESCAPE_SEQUENCE =
      Pattern.compile(
          String.join(
              "|",
              "\\e\\[8mha:[^\\e]*+", // A Jenkins console annotation.
              "(?:\\e|#x1B)\\[[0-?]{0,64}+[ -/]?[@-~]", // pytest writes ESC as #x1B in XML.
              "\\e\\][^\\e\\a]*+(?:\\a|\\e\\\\)?",
              "\\e\\(?."));

  /**
   * Timestamps of GitHub Actions, docker logs, GitLab (with a stream ID) and Jenkins (time only).
   */
  private static final Pattern TIMESTAMP_PREFIX =
      Pattern.compile(ISO_TIMESTAMP + "(?: \\d\\d[OE][ +]| |$)|\\d\\d:\\d\\d:\\d\\d(?: {1,2}|$)");

  /** Jenkins' full timestamp, and Spark's progress bar. */
  private static final Pattern BRACKET_PREFIX =
      Pattern.compile("\\[" + ISO_TIMESTAMP + "\\] ?|\\[Stage \\d+:[^\\]]*+\\]");

  /** BuildKit's step and elapsed time, and GitHub markers such as {@code ##[error]}. */
  private static final Pattern HASH_PREFIX = Pattern.compile("#\\d+ \\d+\\.\\d+ ?|##\\[[a-z]+\\]");

  /** Docker Compose's service name, and the job and step names of {@code gh run view --log}. */
  private static final Pattern NAME_PREFIX =
      Pattern.compile(
          "[a-z][\\w.-]*+ ++\\| ?|[^\\t]++\\t[^\\t]++\\t\uFEFF?(?=\\d{4}-\\d\\d-\\d\\dT)");

  private static final int MAX_PREFIX_COUNT = 8;

  private final Matcher escapeSequence = ESCAPE_SEQUENCE.matcher("");
  private final Matcher timestampPrefix = TIMESTAMP_PREFIX.matcher("");
  private final Matcher bracketPrefix = BRACKET_PREFIX.matcher("");
  private final Matcher hashPrefix = HASH_PREFIX.matcher("");
  private final Matcher namePrefix = NAME_PREFIX.matcher("");

  String normalizeLine(String line) {
    String text =
        line.indexOf('\u001b') >= 0 || line.contains("#x1B")
            ? escapeSequence.reset(line).replaceAll("")
            : line;
    text = text.replace('\u00a0', ' '); // A log copied from a web page has no-break spaces.
    for (int i = 0; i < MAX_PREFIX_COUNT && !text.isEmpty(); i++) {
      int prefixLength = findPrefixLength(text);
      if (prefixLength == 0) {
        break;
      }
      text = text.substring(prefixLength);
    }
    return text.stripTrailing();
  }

  /** Most lines have no prefix, so character checks run before any regular expression. */
  private int findPrefixLength(String text) {
    char first = text.charAt(0);
    if (first == '\uFEFF') {
      return 1;
    }
    if (first >= '0' && first <= '9' && (text.startsWith("-", 4) || text.startsWith(":", 2))) {
      return matchPrefixLength(timestampPrefix, text);
    }
    if (first == '[') {
      return text.startsWith("[2") || text.startsWith("[Stage")
          ? matchPrefixLength(bracketPrefix, text)
          : 0;
    }
    if (first == '#') {
      return matchPrefixLength(hashPrefix, text);
    }
    return first > ' '
            && (text.indexOf('|') > 0 || text.contains("\t2") || text.contains("\t\uFEFF"))
        ? matchPrefixLength(namePrefix, text)
        : 0;
  }

  private static int matchPrefixLength(Matcher prefix, String text) {
    return prefix.reset(text).lookingAt() ? prefix.end() : 0;
  }
}
