package dev.stoker.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One JVM's record of a run. Each entry is written at once, so a kill loses nothing. */
public final class Journal {
  private final Path file;

  /** A stream, since an interrupt of the writing thread would close a channel. */
  private @Nullable FileOutputStream out;

  private boolean isClosed;

  Journal(Path file) {
    this.file = file;
  }

  /** The process id of the JVM. */
  public String id() {
    return file.getFileName().toString().replace(".jsonl", "");
  }

  public void append(Consumer<JournalEntry> initializer) {
    JournalEntry entry = new JournalEntry();
    initializer.accept(entry);
    append(entry);
  }

  public synchronized void append(JournalEntry entry) {
    if (isClosed) {
      return;
    }
    try {
      if (out == null) {
        out = new FileOutputStream(file.toFile(), true);
      }
      // The newline comes first, so that a line truncated by a kill cannot corrupt the next entry.
      out.write(("\n" + Json.toCompactJson(entry)).getBytes(UTF_8));
    } catch (IOException e) {
      isClosed = true;
      System.err.println("stoker: cannot record this run any further: " + e.getMessage());
    }
  }

  /** Closes the file. Later entries are dropped. */
  public synchronized void close() {
    isClosed = true;
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<JournalEntry> read() throws IOException {
    List<JournalEntry> entries = new ArrayList<>();
    for (String line : new String(Files.readAllBytes(file), UTF_8).split("\n")) {
      try {
        entries.add(Json.read(line, JournalEntry.class));
      } catch (IllegalArgumentException truncatedLine) {
        // The JVM was killed in the middle of this line.
      }
    }
    return entries;
  }
}
