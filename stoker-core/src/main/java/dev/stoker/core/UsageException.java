package dev.stoker.core;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/** An invalid argument or setting. Its message is the one line that the user sees. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  /** For a name that is not among the known ones; it suggests the nearest. */
  public static UsageException forUnknownName(
      String category, String name, Collection<String> known) {
    String nearest =
        Collections.min(known, Comparator.comparingInt(k -> computeEditDistance(k, name)));
    return new UsageException(
        "Unknown " + category + " " + name + ". Did you mean " + nearest + "?");
  }

  private static int computeEditDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
