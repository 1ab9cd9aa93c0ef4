package dev.stoker.core.memory;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Reads {@code /proc} and {@code /sys}, where a missing file means that nothing is set. */
final class KernelFileReader {
  static final long NO_LIMIT = Long.MAX_VALUE;

  private KernelFileReader() {}

  static String[] readLines(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
    } catch (IOException absent) {
      return new String[0];
    }
  }

  /** The number after the label on the first line that starts with it. */
  static long readNumber(Path file, String label) {
    for (String line : readLines(file)) {
      if (line.startsWith(label)) {
        try {
          long number = Long.parseLong(line.substring(label.length()).strip().split(" ")[0]);
          return number > 0 ? number : NO_LIMIT;
        } catch (NumberFormatException unlimited) {
          // "max" in version 2; a number past 63 bits on old kernels.
          return NO_LIMIT;
        }
      }
    }
    return NO_LIMIT;
  }
}
