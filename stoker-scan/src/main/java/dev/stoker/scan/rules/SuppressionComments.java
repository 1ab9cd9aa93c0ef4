package dev.stoker.scan.rules;

import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxTree;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses and matches a file's {@code stoker: ignore [KIND] REASON} comments. */
public final class SuppressionComments {
  private static final Pattern DIRECTIVE = Pattern.compile("stoker: ?ignore\\b([^\\n]{0,240})");
  private static final Pattern FIRST_WORD =
      Pattern.compile("(?<prefix>\\W*+)(?<word>\\w++(?:-++\\w++)*+)(?<bracket>])?");

  /** An empty {@code kind} matches every kind. */
  private record Suppression(String kind, boolean hasReason, boolean aloneOnLine) {}

  private final SourceText source;
  private final TreeMap<Integer, Suppression> suppressionsByLine = new TreeMap<>();
  private final List<String> warnings = new ArrayList<>();

  public SuppressionComments(SyntaxTree tree) {
    this.source = tree.source;
    for (Matcher directive = DIRECTIVE.matcher(source.latin1Text); directive.find(); ) {
      if (tree.isOffsetInComment(directive.start())) {
        parseDirective(directive.group(1), source.getLineNumber(directive.start()));
      }
    }
  }

  /** Whether {@code source} contains the directive, possibly outside a comment. */
  public static boolean containsIgnoreDirectiveText(SourceText source) {
    return DIRECTIVE.matcher(source.latin1Text).find();
  }

  private void parseDirective(String arguments, int line) {
    Matcher firstWord = FIRST_WORD.matcher(arguments);
    boolean hasKind = firstWord.lookingAt() && looksLikeFindingKindId(firstWord);
    String kind = hasKind ? firstWord.group("word") : "";
    if (hasKind && !RuleViolation.KINDS.contains(kind)) {
      warnings.add(
          "%s:%s: the stoker: ignore comment has the unknown kind \"%s\" and suppresses nothing. Scan reports these kinds: %s."
              .formatted(
                  source.displayPath,
                  line,
                  kind,
                  String.join(", ", new TreeSet<>(RuleViolation.KINDS))));
      return;
    }
    String reason = hasKind ? arguments.substring(firstWord.end()) : arguments;
    boolean aloneOnLine =
        Stream.of("#", "//", "/*", "*").anyMatch(source.getLineText(line)::startsWith);
    suppressionsByLine.put(
        line,
        new Suppression(kind, reason.chars().anyMatch(Character::isLetterOrDigit), aloneOnLine));
  }

  /**
   * The kind is optional, so its spelling distinguishes it from the first word of a reason: {@code
   * a-b}, {@code a_b}, {@code [a]}, {@code =a}, or a valid kind without its hyphens.
   */
  private static boolean looksLikeFindingKindId(Matcher firstWord) {
    String word = firstWord.group("word");
    return word.contains("-")
        || word.contains("_")
        || firstWord.group("prefix").contains("=")
        || firstWord.group("bracket") != null
        || RuleViolation.KINDS.stream()
            .anyMatch(kind -> kind.replace("-", "").equalsIgnoreCase(word));
  }

  /** Returns one message for each comment with an unknown kind. */
  public List<String> getUnknownKindWarnings() {
    return warnings;
  }

  public boolean isSuppressed(RuleViolation violation) {
    return findMatchingComments(violation).anyMatch(Suppression::hasReason);
  }

  /** Whether a comment matches the line and kind of {@code violation}, with or without a reason. */
  public boolean hasMatchingComment(RuleViolation violation) {
    return findMatchingComments(violation).findAny().isPresent();
  }

  /** Returns the matching comments on the expression's lines, or alone on the preceding line. */
  private Stream<Suppression> findMatchingComments(RuleViolation violation) {
    int firstLine = source.getLineNumber(violation.position().startOffset());
    int lastLine = Math.max(firstLine, source.getLineNumber(violation.position().nameOffset()));
    return Stream.concat(
            Stream.ofNullable(suppressionsByLine.get(firstLine - 1))
                .filter(Suppression::aloneOnLine),
            suppressionsByLine.subMap(firstLine, true, lastLine, true).values().stream())
        .filter(
            suppression ->
                suppression.kind().isEmpty() || suppression.kind().equals(violation.kind()));
  }
}
