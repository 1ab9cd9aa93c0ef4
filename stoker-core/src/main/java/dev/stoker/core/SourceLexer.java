package dev.stoker.core;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits Python or a JVM language into the tokens that redaction needs. Accepts any input. */
final class SourceLexer {
  enum TokenType {
    COMMENT,
    STRING,
    NUMBER,
    IDENTIFIER,
    SYMBOL
  }

  /** For a string, {@code text}, {@code start} and {@code end} exclude its prefix and quotes. */
  record Token(TokenType type, String text, int start, int end, boolean startsLine) {
    boolean isSymbol(String symbol) {
      return type == TokenType.SYMBOL && text.equals(symbol);
    }
  }

  private static final Pattern FILE_NAME = Pattern.compile("\\.(py|java|scala|kt|groovy)$");

  private static final String OTHER_TOKENS =
      "|(?<number>\\d\\w*+)|(?<identifier>[\\p{L}_$][\\p{L}\\w$]*+)|->|=>|:=|[=!<>+]=|\\S";

  private static final Pattern PYTHON =
      Pattern.compile("(?<comment>#.*+)|[rRbBfFuU]{0,2}(?<quote>\"\"\"|'''|[\"'])" + OTHER_TOKENS);

  private static final String JVM_COMMENT = "(?<comment>//.*+|/\\*(?:[^*]|\\*(?!/))*+(?:\\*/)?)";

  private static final Pattern GROOVY =
      Pattern.compile(JVM_COMMENT + "|(?<quote>\"\"\"|'''|[\"'])" + OTHER_TOKENS);

  /** A single quote starts a character literal or a Scala symbol, never a string. */
  private static final Pattern JAVA =
      Pattern.compile(JVM_COMMENT + "|(?:s|f|raw)?(?<quote>\"\"\"|\")|'\\\\?.'" + OTHER_TOKENS);

  private SourceLexer() {}

  static boolean supports(String fileName) {
    return FILE_NAME.matcher(fileName).find();
  }

  static List<Token> tokenize(String fileName, String source) {
    Pattern grammar =
        fileName.endsWith(".py") ? PYTHON : fileName.endsWith(".groovy") ? GROOVY : JAVA;
    boolean rawTripleQuotes = fileName.endsWith(".scala") || fileName.endsWith(".kt");
    List<Token> tokens = new ArrayList<>();
    Matcher match = grammar.matcher(source);
    for (int index = 0; index < source.length() && match.find(index); ) {
      boolean startsLine = source.substring(index, match.start()).contains("\n");
      String quote = match.group("quote");
      index = match.end();
      if (quote == null) {
        tokens.add(new Token(getType(match), match.group(), match.start(), index, startsLine));
      } else {
        int end = findStringEnd(source, index, quote, quote.length() == 1 || !rawTripleQuotes);
        tokens.add(
            new Token(TokenType.STRING, source.substring(index, end), index, end, startsLine));
        index = source.startsWith(quote, end) ? end + quote.length() : end;
      }
    }
    return tokens;
  }

  private static TokenType getType(Matcher match) {
    if (match.start("comment") >= 0) {
      return TokenType.COMMENT;
    } else if (match.start("number") >= 0) {
      return TokenType.NUMBER;
    }
    return match.start("identifier") >= 0 ? TokenType.IDENTIFIER : TokenType.SYMBOL;
  }

  /** An unterminated single-line string ends with its line. */
  private static int findStringEnd(String source, int start, String quote, boolean hasEscapes) {
    int index = start;
    while (index < source.length()
        && !source.startsWith(quote, index)
        && (quote.length() > 1 || source.charAt(index) != '\n')) {
      index += hasEscapes && source.charAt(index) == '\\' ? 2 : 1;
    }
    return Math.min(index, source.length());
  }
}
