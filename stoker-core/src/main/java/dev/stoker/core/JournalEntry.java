package dev.stoker.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a journal. Exactly one field is set, and Python writes the last three. */
public final class JournalEntry {
  /**
   * The JVM exited with {@code status}, or 0 if unknown. If {@code test} is null, it is the open
   * scope.
   */
  public record Exit(int status, @Nullable String test) {}

  /** A test failed with this error after the JVM had died, perhaps on a handle to it. */
  public record LaterFailure(String test, String error, boolean usedHandle) {}

  public @Nullable JvmSummary jvm;
  public @Nullable Map<String, String> settings;
  public @Nullable String opened;
  public @Nullable String closed;
  public @Nullable TestResult result;
  public @Nullable Finding finding;
  public @Nullable String note;

  /** The name of a view, table or function that would be lost with this JVM. */
  public @Nullable String made;

  /** The cause to report if the JVM exits before the open scope closes. */
  public @Nullable Finding lastWords;

  public @Nullable Exit exit;
  public @Nullable LaterFailure laterFailure;

  /** The part of pytest's set-up that a Python worker required. */
  public @Nullable String workerNeeded;

  public static JournalEntry note(String text) {
    JournalEntry entry = new JournalEntry();
    entry.note = Redaction.clean(text);
    return entry;
  }
}
