package dev.stoker.doctor.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A build's named values: Maven properties, or the constants of a script. */
public final class BuildVariables {
  private static final int MAX_EXPANSIONS = 500;
  private static final Pattern REFERENCE = Pattern.compile("[$@]\\{([^{}]{1,200})}|\\$(\\w+)");
  private static final Pattern STRING_CONSTANT =
      Pattern.compile(
          "(?<![\\w-])([\\w-]++)[\"']?(?:\\s*:\\s*String)?\\s*[=:]\\s*"
              // For sys.props.getOrElse("spark.version", "3.5.7"), the value is the default.
              + "(?:[\\w.]{1,40}\\.get\\w*\\([^,()\\n]*,\\s*)?"
              + "[\"']([^\"'\\n]*)[\"']");
  private static final Pattern PROPERTY = Pattern.compile("(?m)^[ \\t]*([\\w.-]+)[ \\t]*=(.*)");

  private final Map<String, TextSpan> values = new HashMap<>();

  /** Adds the string constants of scripts and the entries of properties files, unless defined. */
  public void addVariablesDeclaredInFiles(List<TextSpan> files) {
    for (TextSpan file : files) {
      boolean isPropertiesFile = file.source().name().endsWith(".properties");
      for (MatchResult match : file.findMatches(isPropertiesFile ? PROPERTY : STRING_CONSTANT)) {
        putIfAbsent(match.group(1), file.getCaptureGroupSpan(match, 2));
      }
    }
  }

  public void put(String name, TextSpan value) {
    values.put(name, value);
  }

  public void putIfAbsent(String name, TextSpan value) {
    values.putIfAbsent(name, value);
  }

  public Optional<TextSpan> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** Evaluates a script expression that is a string literal or the name of a constant. */
  public VariableExpandedText evaluateLiteralOrConstant(TextSpan expression) {
    String text = expression.getText();
    if (text.matches("s?[\"'].*[\"']")) {
      int start = expression.start() + (text.startsWith("s") ? 2 : 1);
      return expandReferences(expression.withRange(start, expression.end() - 1));
    }
    return expandReferences(findConstant(text).orElse(expression));
  }

  public VariableExpandedText expandReferences(TextSpan span) {
    List<TextSpan> sourceSpans = new ArrayList<>();
    return new VariableExpandedText(expandRecursively(span, sourceSpans).strip(), sourceSpans);
  }

  /** A qualified name such as {@code Versions.spark} falls back to its last segment. */
  private Optional<TextSpan> findConstant(String name) {
    return get(name).or(() -> get(name.substring(name.lastIndexOf('.') + 1)));
  }

  private String expandRecursively(TextSpan span, List<TextSpan> sourceSpans) {
    sourceSpans.add(span);
    StringBuilder text = new StringBuilder();
    int copiedEnd = span.start();
    for (MatchResult match : span.findMatches(REFERENCE)) {
      String name = match.group(1) == null ? match.group(2) : match.group(1);
      Optional<TextSpan> value =
          span.source().name().endsWith(".xml") ? get(name) : findConstant(name);
      // MAX_EXPANSIONS also terminates a recursive definition.
      if (value.isPresent() && sourceSpans.size() < MAX_EXPANSIONS) {
        text.append(span.withRange(copiedEnd, match.start()).getText());
        text.append(expandRecursively(value.get(), sourceSpans).strip());
        copiedEnd = match.end();
      }
    }
    return text.append(span.withRange(copiedEnd, span.end()).getText()).toString();
  }
}
