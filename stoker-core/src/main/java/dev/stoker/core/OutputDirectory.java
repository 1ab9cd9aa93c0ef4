package dev.stoker.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A directory in the user's project that Stoker writes its output to. */
public final class OutputDirectory {
  private OutputDirectory() {}

  /**
   * Makes git ignore {@code directory} if it is in {@code .stoker}. Files of the user's in {@code
   * .stoker} itself, such as a baseline, are not ignored.
   */
  public static Path create(Path directory) throws IOException {
    Files.createDirectories(directory);
    if (directory.resolve("..").normalize().endsWith(".stoker")) {
      Files.writeString(directory.resolve(".gitignore"), "*\n");
    }
    return directory;
  }
}
