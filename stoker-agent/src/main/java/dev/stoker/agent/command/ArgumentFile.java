package dev.stoker.agent.command;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Java's {@code @file}, for a class path that is longer than the limit for one argument. */
public final class ArgumentFile {
  public static final Charset ENCODING = Charset.forName(System.getProperty("sun.jnu.encoding"));

  private ArgumentFile() {}

  /** Writes the file, and returns the {@code @file} argument that refers to it. */
  public static String write(Path file, List<String> arguments) throws IOException {
    List<String> quoted = new ArrayList<>();
    for (String argument : arguments) {
      quoted.add('"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return "@" + Files.write(file, quoted, ENCODING);
  }

  /**
   * Moves the main class out of a trailing argument file, so that options can be inserted before
   * it. sbt puts a fork's whole command line into a file, with one quoted argument to a line.
   */
  public static List<String> moveMainClassToCommandLine(List<String> command, Path directory)
      throws IOException {
    String lastArgument = command.get(command.size() - 1);
    if (JavaCommand.findMainClassArgumentIndex(command) < command.size()
        || !lastArgument.startsWith("@")) {
      return command;
    }
    List<String> unpacked = new ArrayList<>(List.of(command.get(0)));
    Pattern quotedLine = Pattern.compile("\"([^\"\\\\]++|\\\\\\\\)*+\"");
    for (String line : Files.readAllLines(Path.of(lastArgument.substring(1)), ENCODING)) {
      if (!quotedLine.matcher(line).matches()) {
        return command;
      }
      unpacked.add(line.substring(1, line.length() - 1).replace("\\\\", "\\"));
    }
    int mainIndex = JavaCommand.findMainClassArgumentIndex(unpacked);
    List<String> result = new ArrayList<>(command.subList(0, command.size() - 1));
    result.add(
        write(Files.createTempFile(directory, "java", ".args"), unpacked.subList(1, mainIndex)));
    result.addAll(unpacked.subList(mainIndex, unpacked.size()));
    return result;
  }
}
