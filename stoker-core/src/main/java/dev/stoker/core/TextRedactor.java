package dev.stoker.core;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks secrets in text with no known grammar: messages, logs, URLs, command lines, properties and
 * XML. A mask ends at a quote or an XML tag, so the surrounding syntax stays valid.
 */
final class TextRedactor {
  private static final Pattern NAME = Pattern.compile("[\\w.-]++");
  private static final String QUOTE = "\\\\?[\"']";
  private static final Pattern OPENING_QUOTE = Pattern.compile(QUOTE);

  /** Between a name and a value that is secret with or without quotes. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?:" + QUOTE + "]?)?[ \\t]*+(?:=[=>]?|:=|:(?!:)|->)[ \\t]*+");

  /** Between a name and a value that is secret only if quoted. */
  private static final Pattern BEFORE_QUOTED_VALUE =
      Pattern.compile(
          "(?:"
              + String.join(
                  "|",
                  // .option("password", "x")
                  QUOTE + "\\s*+,\\s*+(?:value ?= ?)?",
                  // <property name="password" value="x"/>
                  QUOTE + "\\s++value=",
                  // val password: String = "x"
                  ": ?[\\w.\\[\\]]{1,64}+ ?=\\s*+",
                  // "password": "x", perhaps with a line break
                  "(?:" + QUOTE + "]?)?[ \\t]*+(?:=|:|->)\\s*+",
                  // OPTIONS (password 'x') and OPTIONS ('password' 'x')
                  "(?:" + QUOTE + ")?[ \\t]++")
              + ")[rbf]?(?="
              + QUOTE
              + ")");

  /** After the name in {@code <password>x<} and {@code <name>password</name><value>x<}. */
  private static final Pattern XML_VALUE =
      Pattern.compile(
          "(?:\\s*+</(?:name|key)>\\s*+<value)?>\\s*+(?:<!\\[CDATA\\[((?:(?!]]>).){1,512}+)|([^<>]++)(?=</))");

  private static final Pattern BARE_VALUE = Pattern.compile("(?:[^\\s&;,<\"'\\\\]|\\\\[^\"'])++");
  private static final Pattern BRACED_VALUE = Pattern.compile("\\{([^}\\n]{1,512}+)}");

  /** One group for each kind of quote: escaped double, double or triple, and single. */
  private static final Pattern QUOTED_VALUE =
      Pattern.compile(
          "\\\\\"((?:(?!\\\\\").)*+)"
              + "|(?:\"\"\"|\")((?:[^\"\\\\\\n]|\\\\.)*+)"
              + "|'((?:[^'\\\\\\n]|\\\\.)*+)");

  /** A value that is already masked, or that refers to a secret stored elsewhere. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\*{9}\\(redacted|\\$[{(]|\\{\\{|(?:\\$[A-Z_]++|\\{[a-z_.]*+}|%s|None|null)(?![^\\s&;,<@\"')])"
              + "|(?:os|sys|self|System|dbutils)\\.\\w");

  /** In a traceback's source line, the right side of {@code token = next(tokens)}. */
  private static final Pattern CALL_OR_SUBSCRIPT = Pattern.compile("[A-Za-z_][\\w.]*+[(\\[]");

  /** A quote that closes a string, as in {@code "password=" + password}. */
  private static final Pattern END_OF_STRING = Pattern.compile(QUOTE + "(?: \\+|[+,)>]\\s|[)>]?$)");

  /** Secrets that their context or format identifies. Group 1 is the secret. */
  private static final List<Pattern> SECRET_FORMATS =
      List.of(
          Pattern.compile(
              "(?i)\\b(?:authorization[\"']? ?[=:,] ?[\"']?\\w{1,16}|bearer) ([\\w.~+/=-]{8,}+)"),
          Pattern.compile("(?i)[?&;](?:sig|signature|x-amz-signature)=([\\w%+/=-]++)"),
          // pytest truncates a summary line with dots, perhaps inside the password.
          Pattern.compile("://[^/\\s:@\"'<]{0,128}+:([^/\\s\"'<]{1,512})(?=@|\\.\\.\\.$)"),
          Pattern.compile(
              "(?i)oracle:\\w{1,8}+:[^/\\s@:]{1,128}+/(\\\\?\"[^\"\\n]{1,128}+\"|[^\\s\"'<]{1,512})(?=@|\\.\\.\\.$)"),
          Pattern.compile("(?i)\\bidentified by ['\"]([^'\"\\n]++)"),
          Pattern.compile("\\b(?:set|with)\\w{0,32}(?:Password|Secret|Token)\\(\"([^\"\\n]++)"),
          Pattern.compile("PRIVATE KEY-----(?:\\s|\\\\n)*+([\\w+/=\\s\\\\]++)"),
          Pattern.compile(
              "\\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-)[\\w-]{16,}+"
                  + "|dapi[0-9a-f]{32}|eyJ[\\w-]{16,512}+\\.[\\w.-]++)"));

  private final String text;
  private final BitSet secret = new BitSet();

  private TextRedactor(String text) {
    this.text = text;
  }

  static String redact(String text) {
    TextRedactor redactor = new TextRedactor(text);
    redactor.markKnownSecretPatterns();
    redactor.markValuesOfSecretNames();
    return redactor.maskMarkedRanges();
  }

  /** Writes one mask for each line of each marked range. */
  private String maskMarkedRanges() {
    StringBuilder masked = new StringBuilder();
    boolean inMask = false;
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      boolean hidden = secret.get(index) && character != '\n';
      if (!hidden) {
        masked.append(character);
      } else if (!inMask) {
        masked.append(Redaction.MASK);
      }
      inMask = hidden;
    }
    return masked.toString();
  }

  private void markKnownSecretPatterns() {
    for (Pattern format : SECRET_FORMATS) {
      format
          .matcher(text)
          .results()
          .forEach(match -> markRangeAsSecret(match.start(1), match.end(1)));
    }
  }

  private void markValuesOfSecretNames() {
    Matcher name = NAME.matcher(text);
    for (int index = 0; index < text.length() && name.find(index); ) {
      index = name.end();
      if (!secret.get(name.start()) && SecretNameClassifier.matches(name.group())) {
        // "password->x": the hyphen belongs to the arrow.
        int nameEnd = text.startsWith("->", index - 1) ? index - 1 : index;
        index = Math.max(index, markValueAfterSecretName(name.start(), nameEnd));
      }
    }
  }

  /** Returns the index at which the search for the next name continues. */
  private int markValueAfterSecretName(int nameStart, int nameEnd) {
    Matcher xml = matcherAt(XML_VALUE, nameEnd);
    if (xml.lookingAt() && !text.startsWith("</", nameStart - 2)) {
      int group = xml.start(1) >= 0 ? 1 : 2;
      return markRangeAsSecret(
          xml.start(group), xml.start(group) + xml.group(group).stripTrailing().length());
    }
    Matcher beforeQuote = matcherAt(BEFORE_QUOTED_VALUE, nameEnd);
    if (beforeQuote.lookingAt()) {
      // ["password", "email"] is a list of names.
      boolean inList = text.startsWith("[", nameStart - 2) && beforeQuote.group().contains(",");
      return inList ? nameEnd : markQuotedValue(beforeQuote.end());
    }
    Matcher assignment = matcherAt(ASSIGNMENT, nameEnd);
    if (assignment.lookingAt()) {
      int start = assignment.end();
      if (matcherAt(OPENING_QUOTE, start).lookingAt()) {
        return markQuotedValue(start);
      }
      boolean isCode =
          assignment.group().endsWith("= ") && matcherAt(CALL_OR_SUBSCRIPT, start).lookingAt();
      return isCode ? nameEnd : markUnquotedValueAsSecret(start);
    }
    boolean isFlag = text.startsWith("-", nameStart) && text.startsWith(" ", nameEnd);
    boolean isScalaPair = text.startsWith("(", nameStart - 1) && text.startsWith(",", nameEnd);
    boolean hasValue = (isFlag || isScalaPair) && !text.startsWith("-", nameEnd + 1);
    return hasValue ? markUnquotedValueAsSecret(nameEnd + 1) : nameEnd;
  }

  private int markQuotedValue(int quoteIndex) {
    Matcher value = matcherAt(QUOTED_VALUE, quoteIndex);
    if (matcherAt(END_OF_STRING, quoteIndex).lookingAt() || !value.lookingAt()) {
      return quoteIndex;
    }
    return markRangeAsSecret(
        Math.max(value.start(1), Math.max(value.start(2), value.start(3))), value.end());
  }

  private int markUnquotedValueAsSecret(int start) {
    Matcher braced = matcherAt(BRACED_VALUE, start);
    if (braced.lookingAt() && !matcherAt(REFERENCE, start).lookingAt()) {
      return markRangeAsSecret(braced.start(1), braced.end(1));
    }
    Matcher value = matcherAt(BARE_VALUE, start);
    if (!value.lookingAt()) {
      return start;
    }
    int end = value.end();
    // These close the map, list or call that contains the value.
    while (end > start && ")]}".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    markRangeAsSecret(start, end);
    return value.end();
  }

  private int markRangeAsSecret(int start, int end) {
    if (!matcherAt(REFERENCE, start).lookingAt()) {
      secret.set(start, end);
    }
    return end;
  }

  private Matcher matcherAt(Pattern pattern, int index) {
    return pattern.matcher(text).region(index, text.length());
  }
}
