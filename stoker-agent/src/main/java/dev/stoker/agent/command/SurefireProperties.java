package dev.stoker.agent.command;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file in which Surefire passes a fork its configuration. */
public final class SurefireProperties {
  private static final String MAIN_CLASS = "org.apache.maven.surefire.booter.ForkedBooter";

  private SurefireProperties() {}

  /**
   * Returns the file's text, or an empty string if {@code command} does not name Surefire's main
   * class.
   */
  public static String readText(List<String> command) throws IOException {
    int mainIndex = command.indexOf(MAIN_CLASS);
    if (mainIndex < 0 || mainIndex + 3 >= command.size()) {
      return "";
    }
    // The arguments are the directory, the name of a dump file, and the file's name.
    return Files.readString(
        Path.of(command.get(mainIndex + 1), command.get(mainIndex + 3)),
        StandardCharsets.ISO_8859_1);
  }
}
