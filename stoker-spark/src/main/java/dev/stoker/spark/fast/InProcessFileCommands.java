package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.core.TempDirectory;
import dev.stoker.spark.run.EnabledBy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * Without its native library, Hadoop starts a process to set or read each file's permissions. This
 * handles regular files in the JVM, and falls back to the command for anything else and on any
 * failure.
 */
@EnabledBy(Setting.FILE_COMMANDS)
final class InProcessFileCommands {
  /** Set-user-id, set-group-id and sticky, which chmod and ls handle specially. */
  private static final int SPECIAL_BITS = 0b111_000_000_000;

  private InProcessFileCommands() {}

  @Hook(
      type = "org.apache.hadoop.util.Shell",
      before = "execCommand",
      descriptor = "\\(\\[Ljava/lang/String;\\).*")
  static void interceptHadoopShellCommand(Call call) {
    try {
      String output = emulateChmodOrLs(call.getArgument(0));
      if (output != null) {
        call.setResult(output);
      }
    } catch (IOException | UnsupportedOperationException | InvalidPathException failed) {
      // The real command now fails with the message that Hadoop expects.
    }
  }

  @Hook(type = "org.apache.hadoop.fs.FileUtil", before = "readLink")
  static void readLink(Call call) {
    try {
      if (call.getNullableArgument(0) instanceof File file
          && !Files.isSymbolicLink(file.toPath())) {
        call.setResult("");
      }
    } catch (InvalidPathException unmappablePath) {
      // Falls back to the command.
    }
  }

  /** Spark starts {@code rm} for each directory of a context that stops. */
  @Hook(
      type = "org.apache.spark.network.util.JavaUtils",
      before = "deleteRecursivelyUsingUnixNative")
  static void deleteRecursively(Call call) {
    try {
      Path directory = call.<File>getArgument(0).toPath();
      if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
        TempDirectory.deleteRecursively(directory);
      }
      if (Files.notExists(directory, LinkOption.NOFOLLOW_LINKS)) {
        call.setResult(null);
      }
    } catch (InvalidPathException unmappablePath) {
      // Falls back to the command.
    }
  }

  private static @Nullable String emulateChmodOrLs(String[] arguments) throws IOException {
    if (arguments.length != 3) {
      return null;
    }
    if (arguments[0].equals("chmod")
        && arguments[1].matches("0[0-7]{3}")
        && hasOnlyStandardPermissions(Path.of(arguments[2]))) {
      Files.setAttribute(Path.of(arguments[2]), "unix:mode", Integer.parseInt(arguments[1], 8));
      return "";
    }
    if (arguments[0].equals("ls")
        && arguments[1].equals("-ld")
        && hasOnlyStandardPermissions(Path.of(arguments[2]))) {
      PosixFileAttributes file =
          Files.readAttributes(Path.of(arguments[2]), PosixFileAttributes.class);
      // Hadoop reads the mode, skips the link count, and stops after the group.
      return (file.isDirectory() ? "d" : "-")
          + PosixFilePermissions.toString(file.permissions())
          + " 1 "
          + file.owner().getName()
          + " "
          + file.group().getName();
    }
    return null;
  }

  private static boolean hasOnlyStandardPermissions(Path path) throws IOException {
    return (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
            || Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
        && ((Integer) Files.getAttribute(path, "unix:mode") & SPECIAL_BITS) == 0;
  }
}
