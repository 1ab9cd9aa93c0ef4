package dev.stoker.core;

import java.util.regex.Pattern;

/** Keeps credentials and terminal control codes out of everything Stoker shows or stores. */
public final class Redaction {
  /** The replacement for a secret, as in Spark's own output. */
  public static final String MASK = "*********(redacted)";

  /** Spark's default {@code spark.redaction.regex}, which it applies to keys and to values. */
  private static final Pattern SPARK_SECRET =
      Pattern.compile("(?i)secret|password|token|access[.]?key");

  /** Escape sequences, control characters, and bidirectional overrides. */
  private static final Pattern CONTROL_CODE =
      Pattern.compile(
          "\\e\\[[0-?]*+[ -/]*+[@-~]|[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

  private Redaction() {}

  /** Masks the secrets in a message, log line, command line or configuration file. */
  public static String clean(String text) {
    return TextRedactor.redact(removeControlCodes(text));
  }

  /**
   * Masks the secrets in {@code content}, which is all or part of the file {@code fileName}. Pass
   * the whole file where possible: a secret's name may be lines above its value. Every {@code \n}
   * is kept, so line numbers stay valid.
   */
  public static String redactFileContent(String fileName, String content) {
    return isSourceFile(fileName)
        ? SourceRedactor.redact(fileName, removeControlCodes(content))
        : clean(content);
  }

  /** Whether {@link #redactFileContent} treats this file as source code. */
  public static boolean isSourceFile(String fileName) {
    return SourceLexer.supports(fileName);
  }

  /** Whether a variable, parameter or setting with this name holds a secret. */
  public static boolean isSecretName(String name) {
    return SecretNameClassifier.matches(name);
  }

  /** A setting's value, masked wherever Spark would mask it, and for any other secret key. */
  public static String setting(String key, String value) {
    boolean secret =
        isSecretName(key) || SPARK_SECRET.matcher(key).find() || SPARK_SECRET.matcher(value).find();
    return secret ? MASK : clean(value);
  }

  static String removeControlCodes(String text) {
    return CONTROL_CODE.matcher(text).replaceAll("");
  }
}
