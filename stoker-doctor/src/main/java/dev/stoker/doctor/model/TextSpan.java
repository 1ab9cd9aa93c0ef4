package dev.stoker.doctor.model;

import dev.stoker.core.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The range from {@code start} to {@code end} (exclusive) of a file, variable or argument. */
public record TextSpan(Source source, int start, int end) {
  /**
   * @param name a path relative to the project, a variable name or a description
   * @param code {@code rawText} with comments replaced by spaces, so offsets apply to both
   */
  public record Source(String name, boolean isFile, String rawText, String code) {}

  static TextSpan ofFile(String name, String rawText, String code) {
    return new TextSpan(new Source(name, true, rawText, code), 0, rawText.length());
  }

  /** A span over a value that is not in a file, such as an environment variable. */
  public static TextSpan ofNonFileText(String name, String value) {
    return new TextSpan(new Source(name, false, value, value), 0, value.length());
  }

  /** Returns the text with comments replaced by spaces. */
  public String getText() {
    return source.code.substring(start, end);
  }

  /** Returns another range of the same source. Offsets are relative to the source. */
  public TextSpan withRange(int newStart, int newEnd) {
    return new TextSpan(source, newStart, newEnd);
  }

  public List<MatchResult> findMatches(Pattern pattern) {
    return pattern.matcher(source.code).region(start, end).results().toList();
  }

  public TextSpan getCaptureGroupSpan(MatchResult match, int groupIndex) {
    return withRange(match.start(groupIndex), match.end(groupIndex));
  }

  /** Returns group 1 of each match. */
  public List<TextSpan> findCaptures(Pattern pattern) {
    return findMatches(pattern).stream().map(match -> getCaptureGroupSpan(match, 1)).toList();
  }

  /** Returns group 1 of the last match, because a later setting overrides an earlier one. */
  public static Optional<TextSpan> findLastCapture(List<TextSpan> spans, Pattern pattern) {
    return spans.stream()
        .flatMap(span -> span.findCaptures(pattern).stream())
        .reduce((earlier, later) -> later);
  }

  /** Returns the headers of the enclosing brace blocks, then the statement up to this span. */
  public String getBlockHeadersAndStatementPrefix() {
    List<String> headers = new ArrayList<>();
    int statementStart = 0;
    for (int i = 0; i < start; i++) {
      char character = source.code.charAt(i);
      if (character == '{') {
        headers.add(source.code.substring(statementStart, i));
      } else if (character == '}' && !headers.isEmpty()) {
        headers.remove(headers.size() - 1);
      }
      statementStart = "{};\n".indexOf(character) < 0 ? statementStart : i + 1;
    }
    headers.add(source.code.substring(statementStart, start));
    return String.join(" ", headers);
  }

  /** Returns null if the source is not a file. */
  public @Nullable Location getLocation() {
    if (!source.isFile) {
      return null;
    }
    long lineBreakCount = source.rawText.chars().limit(start).filter(c -> c == '\n').count();
    return new Location(source.name, (int) lineBreakCount + 1);
  }

  /** Returns {@code file:line}, or the source's name if it is not a file. */
  public String formatLocation() {
    return Objects.toString(getLocation(), source.name);
  }

  /** Returns the line that contains this span, including indentation and comments. */
  public String getLine() {
    return getLineWithReplacement(getText());
  }

  /** Returns the line that contains this span, with the span replaced by {@code replacement}. */
  String getLineWithReplacement(String replacement) {
    String text = source.rawText;
    int lineEnd = text.indexOf('\n', end);
    return text.substring(findLineStart(), start)
        + replacement
        + text.substring(end, lineEnd < 0 ? text.length() : lineEnd);
  }

  int findLineStart() {
    return source.rawText.lastIndexOf('\n', start - 1) + 1;
  }
}
