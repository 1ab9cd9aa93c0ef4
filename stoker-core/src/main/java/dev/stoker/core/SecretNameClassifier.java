package dev.stoker.core;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides from its name whether a variable, option or setting holds a secret. */
final class SecretNameClassifier {
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile("[^A-Za-z]++|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  /** Matches a name in lower case, with a space before and after each word. */
  private static final Pattern SECRET_WORD =
      Pattern.compile(
          "(?:secrets?|pass ?w(?:or)?ds?|pass ?phrase|pwd|token|credentials?|authorization"
              + "|(?:access|account|api|private|secret|encryption|signing|license|sas|ssh) ?key"
              + "|(?:store|key)pass| pw| creds| azure sas) "
              + "|\\w (?:pass|auth|user info) $|^ auth $");

  /** A name that ends in one of these describes or locates a secret, as in {@code token_file}. */
  private static final Set<String> METADATA_WORDS =
      Set.of(
          ("file path dir directory url uri endpoint name scope provider providers class type"
                  + " enabled required length size count index limit timeout interval ttl expiry"
                  + " regex pattern format column col field df error exception test suite py java"
                  + " scala")
              .split(" "));

  private SecretNameClassifier() {}

  static boolean matches(String name) {
    String words = WORD_BOUNDARY.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    String lastWord = words.substring(words.lastIndexOf(' ') + 1);
    return !METADATA_WORDS.contains(lastWord) && SECRET_WORD.matcher(" " + words + " ").find();
  }
}
