package dev.stoker.core;

import dev.stoker.core.SourceLexer.Token;
import dev.stoker.core.SourceLexer.TokenType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Masks secrets in source code. Only the contents of literals and comments ever change. */
final class SourceRedactor {
  /** Shorter values, such as {@code 0} or {@code "u"}, are common in ordinary code. */
  private static final int MIN_DISTINCTIVE_LENGTH = 4;

  private SourceRedactor() {}

  static String redact(String fileName, String source) {
    List<Token> tokens = SourceLexer.tokenize(fileName, source);
    List<Token> code = tokens.stream().filter(token -> token.type() != TokenType.COMMENT).toList();
    Set<String> secretVariables = new SecretLiteralFinder(code, Set.of()).secretVariables;
    Set<Token> secrets =
        new HashSet<>(new SecretLiteralFinder(code, secretVariables).secretLiterals);
    // The same value is a secret wherever else it occurs, as in an assertion.
    Set<String> secretValues = new HashSet<>();
    secrets.stream()
        .map(Token::text)
        .filter(
            value ->
                value.length() >= MIN_DISTINCTIVE_LENGTH && !SecretNameClassifier.matches(value))
        .forEach(secretValues::add);

    StringBuilder redacted = new StringBuilder();
    int copiedEnd = 0;
    for (Token token : tokens) {
      String text = token.text();
      boolean isText = token.type() == TokenType.STRING || token.type() == TokenType.COMMENT;
      boolean isSecret =
          (secrets.contains(token) && (isText || text.length() >= MIN_DISTINCTIVE_LENGTH))
              || (isText && secretValues.contains(text));
      if (isSecret || isText) {
        redacted.append(source, copiedEnd, token.start());
        redacted.append(isSecret ? maskEachLine(text) : TextRedactor.redact(text));
        copiedEnd = token.end();
      }
    }
    return redacted.append(source, copiedEnd, source.length()).toString();
  }

  private static String maskEachLine(String text) {
    return text.replaceAll("[^\\n]++", Redaction.MASK);
  }
}
