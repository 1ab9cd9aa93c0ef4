package dev.stoker.core;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A private temporary directory that is deleted when its owner exits. The owner holds a lock file
 * in it, so that a later run can identify and delete the directories of killed processes.
 */
public final class TempDirectory implements AutoCloseable {
  private static final String LOCK_FILE_NAME = ".stoker-owner";
  private static final String OWN_PREFIX = "stoker-" + ProcessHandle.current().pid() + "-";

  private final Path path;
  private final RandomAccessFile lockFile;

  public TempDirectory(Path parent) throws IOException {
    path = Files.createTempDirectory(parent, OWN_PREFIX).toRealPath();
    // Locked before it is renamed, so that no other process finds it unlocked.
    Path temporaryFile = path.resolve(LOCK_FILE_NAME + ".new");
    lockFile = new RandomAccessFile(temporaryFile.toFile(), "rw");
    lockFile.getChannel().lock();
    Files.move(temporaryFile, path.resolve(LOCK_FILE_NAME));
  }

  /** The parent of all temporary directories. */
  public static Path getSystemTempDirectory() {
    String tmp = System.getenv("TMPDIR");
    boolean usable = tmp != null && new File(tmp).isDirectory();
    return Path.of(usable ? tmp : System.getProperty("java.io.tmpdir"));
  }

  /** Deletes the directories in {@code parent} whose lock file is no longer locked. */
  public static void deleteAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> directories = Files.newDirectoryStream(parent, "stoker-*")) {
      for (Path directory : directories) {
        // Closing any channel to a lock file would release this process's lock on it.
        if (!directory.getFileName().toString().startsWith(OWN_PREFIX)) {
          deleteIfAbandoned(directory);
        }
      }
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    deleteRecursively(path);
    lockFile.close();
  }

  private static void deleteIfAbandoned(Path directory) {
    try (FileChannel lockFile =
        FileChannel.open(directory.resolve(LOCK_FILE_NAME), WRITE, NOFOLLOW_LINKS)) {
      if (Files.isDirectory(directory, NOFOLLOW_LINKS) && lockFile.tryLock() != null) {
        deleteRecursively(directory);
      }
    } catch (IOException foreignDirectory) {
      // It has no lock file, or belongs to another user.
    }
  }

  /** The lock file is deleted last, so that a later run finishes an interrupted deletion. */
  public static void deleteRecursively(Path directory) {
    File[] children = directory.toFile().listFiles((parent, name) -> !name.equals(LOCK_FILE_NAME));
    for (File child : children == null ? new File[0] : children) {
      if (Files.isDirectory(child.toPath(), NOFOLLOW_LINKS)) {
        deleteRecursively(child.toPath());
      } else {
        child.delete();
      }
    }
    directory.resolve(LOCK_FILE_NAME).toFile().delete();
    directory.toFile().delete();
  }
}
