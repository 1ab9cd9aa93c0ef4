package dev.stoker.core;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Normalizes a source line or test name before {@code scan} or {@code triage} hashes it into a
 * fingerprint. These patterns are part of the baseline format: any change makes stored entries stop
 * matching. The result is for hashing only; use {@link Redaction} for text that is shown.
 */
public final class FingerprintTextNormalizer {
  private static final String VALUE =
      "(?!\\*{9}\\(redacted)(?:\"[^\"\\n]*+\"?|'[^'\\n]*+'?|[^\\s&;,]++)";

  /** In each pattern, group 1 is kept and the rest of the match is replaced. */
  private static final List<Pattern> REPLACED =
      List.of(
          Pattern.compile(
              "(?i)(\\b(?:authorization[\"']? ?[=:] ?[\"']?(?:\\w{1,16} )?|bearer ))[\\w.~+/=-]{8,}+"),
          Pattern.compile(
              "(?i)((?:secret|passw(?:or)?d|passphrase|token|(?:access|account|api|private)[._-]?key"
                  + ")[\\w.-]{0,96}+(?<!\\.py|\\.java|\\.scala|Error|Exception)[\"']? ?(?:=>?|:(?!:)|->) ?|[?&;](?:sig|signature|x-amz-signature|pwd)=|--(?:password|token) )"
                  + VALUE),
          Pattern.compile("(://[^/\\s:@]{0,128}+:)[^/\\s]{1,512}(?=@|\\.\\.\\.$)"),
          Pattern.compile(
              "()\\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-)[\\w-]{16,}+|dapi[0-9a-f]{32}|eyJ[\\w-]{16,512}+\\.[\\w.-]++)"));

  private FingerprintTextNormalizer() {}

  public static String normalize(String text) {
    String normalized = Redaction.removeControlCodes(text);
    for (Pattern pattern : REPLACED) {
      normalized = pattern.matcher(normalized).replaceAll("$1*********(redacted)");
    }
    return normalized;
  }
}
