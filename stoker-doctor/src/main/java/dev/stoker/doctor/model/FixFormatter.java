package dev.stoker.doctor.model;

import dev.stoker.core.Redaction;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Formats the fix of a finding: one line of instruction, then the text to paste.
 *
 * <p>A fix contains neither a secret nor the mask of {@link Redaction}, because pasting the mask
 * would overwrite the secret. If the edited line or variable has a secret, the fix has only the
 * changed flag and its position.
 */
public final class FixFormatter {
  /** The option name that precedes a value, such as {@code -Xmx} or {@code --numprocesses=}. */
  private static final Pattern FLAG_PREFIX =
      Pattern.compile("(?<![^\\s\"'>=\\[])-[\\w:.-]{1,64}+[= ]?\\z");

  private FixFormatter() {}

  public static String formatReplacement(TextSpan target, String replacement) {
    return formatLineEditUnlessSecret(target, replacement)
        .orElseGet(() -> formatFlagReplacement(target, replacement));
  }

  /**
   * @param target an empty span at the insertion offset
   * @param position such as {@code after <argLine>}, shown if the line has a secret
   */
  public static String formatInsertion(TextSpan target, String text, String position) {
    String separator = text.endsWith(" ") ? ", followed by a space" : "";
    return formatLineEditUnlessSecret(target, text)
        .orElse(
            "In %s, insert %s%s:\n%s"
                .formatted(formatPosition(target), position, separator, text.strip()));
  }

  public static String formatAppendToFileFix(String fileName, String lines) {
    return "Add to the end of " + fileName + ":\n" + lines;
  }

  public static String formatExport(String variableName, String value) {
    return formatShellCommand("export " + variableName + "='" + value.replace("'", "'\\''") + "'");
  }

  public static String formatShellCommand(String command) {
    return "Run in your shell:\n" + command;
  }

  /** Returns the whole edited line or variable, or empty if {@link Redaction} would change it. */
  private static Optional<String> formatLineEditUnlessSecret(TextSpan target, String replacement) {
    TextSpan.Source source = target.source();
    String text = source.rawText();
    boolean isVariable = !source.isFile() && source.name().matches("[A-Z_]+");
    String fix =
        isVariable
            ? formatExport(
                source.name(),
                text.substring(0, target.start()) + replacement + text.substring(target.end()))
            : "Replace "
                + target.formatLocation()
                + " with:\n"
                + target.getLineWithReplacement(replacement);
    // The key that identifies a value as a secret can be on an earlier line.
    boolean isLineRedacted =
        !Redaction.redactFileContent(source.name(), text).contains(target.getLine());
    return isLineRedacted || hasSecret(fix) ? Optional.empty() : Optional.of(fix);
  }

  private static String formatFlagReplacement(TextSpan target, String replacement) {
    Matcher flagPrefix =
        FLAG_PREFIX
            .matcher(target.source().rawText())
            .region(target.findLineStart(), target.start());
    String prefix = flagPrefix.find() ? flagPrefix.group() : "";
    TextSpan flag = target.withRange(target.start() - prefix.length(), target.end());
    // A computed value, such as a Gradle expression, can itself contain the secret.
    String oldText = hasSecret(flag.getText()) ? "the value" : flag.getText();
    return "In %s, replace %s with:\n%s"
        .formatted(formatPosition(flag), oldText, prefix + replacement);
  }

  private static String formatPosition(TextSpan span) {
    int column = span.start() - span.findLineStart() + 1;
    return span.formatLocation() + (span.source().isFile() ? ", column " + column : "");
  }

  private static boolean hasSecret(String text) {
    return !Redaction.clean(text).equals(text);
  }
}
