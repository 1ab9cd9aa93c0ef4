package dev.stoker.bridge;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The agent's diagnostic messages, buffered until Spark is loaded and there is a journal. */
public final class DiagnosticLog {
  private static final List<String> BUFFER = new ArrayList<>();
  private static @Nullable Consumer<String> journal;

  private DiagnosticLog() {}

  public static synchronized void log(String message) {
    if (journal == null) {
      BUFFER.add(message);
    } else {
      journal.accept(message);
    }
  }

  /** Logs {@code message}, followed by the error and its top stack frame. */
  public static void logError(String message, Throwable error) {
    StackTraceElement[] frames = error.getStackTrace();
    log(message + ": " + error + (frames.length == 0 ? "" : " at " + frames[0]));
  }

  /** Sends the buffered messages, and all later ones, to {@code destination}. */
  public static synchronized void setDestinationAndFlush(Consumer<String> destination) {
    journal = destination;
    BUFFER.forEach(destination);
    BUFFER.clear();
  }
}
