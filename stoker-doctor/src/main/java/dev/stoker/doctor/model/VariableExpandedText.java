package dev.stoker.doctor.model;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Text with its variable references expanded.
 *
 * @param sourceSpans the unexpanded expression, then the definition of each referenced variable
 */
public record VariableExpandedText(String text, List<TextSpan> sourceSpans) {
  /** Returns the span in which {@code substring} of the text is written literally. */
  public Optional<TextSpan> findSourceSpanOfSubstring(String substring) {
    return TextSpan.findLastCapture(
        sourceSpans, Pattern.compile("(?<![\\d.])(" + Pattern.quote(substring) + ")(?!\\d)"));
  }

  /** Returns the span in which the whole text is written, or else the unexpanded expression. */
  public TextSpan getDefiningSourceSpan() {
    return findSourceSpanOfSubstring(text).orElse(sourceSpans.get(0));
  }
}
