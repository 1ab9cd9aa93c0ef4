package dev.stoker.doctor.buildtool;

import dev.stoker.doctor.model.TextSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A build tool's arguments from its configuration and command line, lowest precedence first. */
public record ToolArguments(List<TextSpan> tokens) {
  private static final Pattern SHELL_TOKEN =
      Pattern.compile("((?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++)");

  public static final ToolArguments NONE = new ToolArguments(List.of());

  /** Splits {@code texts} at unquoted whitespace. Tokens keep their quotes. */
  static ToolArguments tokenize(List<TextSpan> texts) {
    return new ToolArguments(
        texts.stream().flatMap(text -> text.findCaptures(SHELL_TOKEN).stream()).toList());
  }

  ToolArguments withAppendedArguments(ToolArguments overrides) {
    return new ToolArguments(Stream.concat(tokens.stream(), overrides.tokens.stream()).toList());
  }

  boolean hasFlag(String flag) {
    return tokens.stream().anyMatch(token -> token.getText().equals(flag));
  }

  /** Returns the values of an option written as {@code -n 4}, {@code -n4} or {@code --name=4}. */
  List<TextSpan> findValues(String... optionNames) {
    List<TextSpan> values = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      TextSpan token = tokens.get(i);
      for (String name : optionNames) {
        if (token.getText().equals(name) && i + 1 < tokens.size()) {
          values.add(tokens.get(i + 1));
        } else if (token.getText().startsWith(name + "=")) {
          values.add(token.withRange(token.start() + name.length() + 1, token.end()));
        } else if (name.length() == 2 && token.getText().startsWith(name)) {
          values.add(token.withRange(token.start() + 2, token.end()));
        }
      }
    }
    return values;
  }

  Optional<TextSpan> findLastValue(String... optionNames) {
    return findValues(optionNames).stream().reduce((earlier, later) -> later);
  }
}
