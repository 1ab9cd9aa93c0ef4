package dev.stoker.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON file that names a kept JVM. The JVM exits once the file is gone or names another JVM, so
 * that no process is ever signalled by a stale id.
 */
public record WarmJvmStateFile(Path path) {
  /** The start of the note of a run that reused a JVM, and of one that did not. */
  public static final String WARM_START = "Warm start: ";

  public static final String COLD_START = "Cold start: ";

  private static final String FILE_NAME = "jvm.json";
  private static final String EXIT_REASON_SUFFIX = ".exit";

  private record State(long pid) {}

  /** Creates the private directory {@code slotName}, which holds the files of one kept JVM. */
  public static WarmJvmStateFile createSlot(String slotName) throws IOException {
    return new WarmJvmStateFile(
        Files.createDirectories(createParentDirectory().resolve(slotName)).resolve(FILE_NAME));
  }

  public static List<WarmJvmStateFile> listAll() throws IOException {
    try (Stream<Path> slots = Files.list(createParentDirectory())) {
      return slots
          .map(slot -> slot.resolve(FILE_NAME))
          .filter(Files::exists)
          .map(WarmJvmStateFile::new)
          .toList();
    }
  }

  public long readPid() throws IOException {
    return Json.read(Files.readString(path), State.class).pid();
  }

  /** Why the JVM with {@code pid} has exited. */
  public String readExitReason(long pid) throws IOException {
    Path file = getExitReasonFile(pid);
    return Files.exists(file) ? Files.readString(file) : "the kept JVM has exited";
  }

  /** Makes the JVM exit once it is idle. */
  public void delete() throws IOException {
    Files.deleteIfExists(path);
    CacheDirectory.evictToLimit(path.resolveSibling(""), EXIT_REASON_SUFFIX, 0);
  }

  /**
   * For the kept JVM, between runs. Records why it must exit, for the next run to print.
   *
   * @param exitReason why it can serve no further run, or null if it can
   */
  public boolean shouldKeepRunning(
      @Nullable String exitReason, Instant idleSince, Duration idleTimeout) {
    long pid = ProcessHandle.current().pid();
    try {
      if (readPid() != pid) {
        return false;
      }
      if (exitReason == null && Instant.now().isAfter(idleSince.plus(idleTimeout))) {
        exitReason =
            "the kept JVM was idle for %s=%d"
                .formatted(Setting.WARM_IDLE.key(), idleTimeout.toSeconds());
      }
      if (exitReason != null) {
        Files.writeString(getExitReasonFile(pid), exitReason);
      }
      return exitReason == null;
    } catch (IOException | IllegalArgumentException deletedOrRewritten) {
      return false;
    }
  }

  private Path getExitReasonFile(long pid) {
    return path.resolveSibling(pid + EXIT_REASON_SUFFIX);
  }

  private static Path createParentDirectory() throws IOException {
    return CacheDirectory.createSubdirectory(Settings.DEFAULTS, "warm");
  }
}
