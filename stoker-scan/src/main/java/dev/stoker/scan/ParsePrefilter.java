package dev.stoker.scan;

import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TypeNameUtils;
import dev.stoker.scan.rules.CachedReturnAnalyzer;
import dev.stoker.scan.rules.DriverMemoryRule;
import dev.stoker.scan.rules.SuppressionComments;
import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Text searches that skip parsing, the main cost of a scan, for files in which no rule can match.
 */
final class ParsePrefilter {
  private static final List<String> RULE_METHODS =
      List.of(
          "cache",
          "persist",
          "cacheTable",
          "getOrCreate",
          "stop",
          "clearCache",
          "getPersistentRDDs");
  private static final List<String> RULE_SUBSTRINGS =
      List.of("SparkContext(", "CLEAR CACHE", "clear cache", DriverMemoryRule.DRIVER_MEMORY_KEY);
  private static final List<String> JVM_LOOP_PREFIXES =
      List.of(
          "for (", "for(", "for {", "while (", "while(", "do {", "foreach", "forEach", "foldLeft");
  private static final Pattern TRANSFORMATION =
      Pattern.compile(
          "\\.("
              + String.join("|", SparkApiClassifier.TRANSFORMATIONS)
              + ")\\b| ("
              + String.join("|", SparkApiClassifier.BINARY_TRANSFORMATIONS)
              + ") \\w+$");
  private static final Pattern REASSIGNMENT =
      Pattern.compile("(?:^|[){:;] ?)(?:this\\.|self\\.)?([\\w.]{1,80}+)(?:: \\w++)? ?=(?![=>])");
  private static final Pattern SCALA_VARIABLE = Pattern.compile("var (\\w+)");
  private static final List<String> CLASS_HEADER_PREFIXES =
      List.of("class ", "trait ", "ExtendWith(");
  private static final int MAX_HEADER_LENGTH = 300;

  private ParsePrefilter() {}

  static boolean mayHaveFindings(SourceText source) {
    return source.usesSpark()
        && (RULE_METHODS.stream().anyMatch(method -> containsCall(source, method))
            || containsAny(source.latin1Text, RULE_SUBSTRINGS)
            || CachedReturnAnalyzer.DOCSTRING_KEYWORDS.stream()
                .anyMatch(word -> source.latin1Text.contains(word + " DataFrame"))
            || SuppressionComments.containsIgnoreDirectiveText(source)
            || mayReassignDataFrameInLoop(source));
  }

  /**
   * Returns the type names in the class headers of {@code source}: base classes and JUnit
   * extensions.
   */
  static Set<String> findBaseTypeNames(SourceText source) {
    Set<String> words = new HashSet<>();
    String text = source.latin1Text;
    for (String prefix : CLASS_HEADER_PREFIXES) {
      for (int offset = text.indexOf(prefix);
          offset >= 0;
          offset = text.indexOf(prefix, offset + 1)) {
        String headerText =
            text.substring(offset, Math.min(text.length(), offset + MAX_HEADER_LENGTH));
        int end = headerText.indexOf(source.language == SourceLanguage.PYTHON ? ':' : '{');
        words.addAll(source.getWords(offset, offset + (end < 0 ? headerText.length() : end)));
      }
    }
    words.removeIf(word -> !TypeNameUtils.isTypeName(word));
    return words;
  }

  private static boolean containsCall(SourceText source, String method) {
    String text = source.latin1Text;
    for (int offset = text.indexOf(method, 1);
        offset > 0;
        offset = text.indexOf(method, offset + 1)) {
      int end = offset + method.length();
      char before = text.charAt(offset - 1);
      char after = end < text.length() ? text.charAt(end) : '\n';
      boolean postfix =
          source.language == SourceLanguage.SCALA
              && (after == '\n' || text.startsWith(" Storage", end));
      if (!Character.isJavaIdentifierPart(after)
          && after != '['
          && !Character.isJavaIdentifierPart(before)
          && (before == '.' || before == ':' || after == '(' || postfix)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Assumes that a loop ends at a closing brace or {@code def} indented no deeper than the loop.
   */
  private static boolean mayReassignDataFrameInLoop(SourceText source) {
    boolean isPython = source.language == SourceLanguage.PYTHON;
    Set<String> variables =
        SCALA_VARIABLE
            .matcher(source.latin1Text)
            .results()
            .map(match -> match.group(1))
            .collect(Collectors.toSet());
    Predicate<String> mutable =
        name -> source.language != SourceLanguage.SCALA || variables.contains(name);
    int loopIndent = -1;
    boolean assigns = false;
    boolean transforms = false;
    for (String line : source.latin1Text.split("\n")) {
      String code = line.stripLeading();
      int indent = line.length() - code.length();
      if (indent <= loopIndent && code.startsWith(isPython ? "def " : "}")) {
        loopIndent = -1;
        assigns = false;
        transforms = false;
      }
      boolean startsLoop =
          isPython
              ? code.startsWith("for ") || code.startsWith("while")
              : containsAny(code, JVM_LOOP_PREFIXES);
      if (startsLoop && loopIndent < 0) {
        loopIndent = indent;
      }
      if (loopIndent >= 0) {
        assigns |=
            code.contains("foldLeft")
                || REASSIGNMENT
                    .matcher(code)
                    .results()
                    .anyMatch(match -> mutable.test(match.group(1)));
        transforms |= TRANSFORMATION.matcher(code).find();
      }
      if (assigns && transforms) {
        return true;
      }
    }
    return false;
  }

  private static boolean containsAny(String text, List<String> substrings) {
    return substrings.stream().anyMatch(text::contains);
  }
}
