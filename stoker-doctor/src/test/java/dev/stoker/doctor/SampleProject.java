package dev.stoker.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Bytes;
import dev.stoker.core.Finding;
import dev.stoker.core.memory.MemoryLimit;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.ProjectFileReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project in a temporary directory, on a machine with 8 cores and an 8 GB limit. */
final class SampleProject {
  private static final Pattern FLAG_EDIT =
      Pattern.compile(
          "In (?<name>[^:,]+)(?::(?<line>\\d+), column (?<column>\\d+))?, "
              + "(?:replace (?<old>.+) with|insert (?:after (?<after>[^,]+)|before (?<before>[^,]+)))"
              + "(?<space>, followed by a space)?:");

  final Path directory;
  final Map<String, String> environment = new HashMap<>();
  int javaVersion = 17;

  SampleProject(Path directory) {
    this.directory = directory;
  }

  SampleProject writeFile(String file, String text) {
    try {
      Files.createDirectories(directory.resolve(file).getParent());
      Files.writeString(directory.resolve(file), text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String formatPom(String body) {
    return "<?xml version=\"1.0\"?>\n<project>\n<artifactId>top</artifactId>\n"
        + body
        + "\n</project>\n";
  }

  static String formatSurefirePlugin(String configuration) {
    return "<build><plugins><plugin>\n<artifactId>maven-surefire-plugin</artifactId>\n"
        + ("<configuration>\n" + configuration + "\n</configuration>\n</plugin></plugins></build>");
  }

  HostEnvironment createHost() {
    return new HostEnvironment(
        new MemoryLimit(8 * Bytes.GB, MemoryLimit.Source.CGROUP_V2), 8, javaVersion, environment);
  }

  TestJvmSummary detectWorkers(String... command) {
    return TestJvmSummary.detect(new ProjectFileReader(directory), List.of(command), createHost());
  }

  List<Finding> runDoctor() {
    return Doctor.checkProject(new ProjectFileReader(directory), createHost()).findings();
  }

  /** Applies each instruction of {@code fix} to the files or the environment. */
  void applyFix(String fix) throws IOException {
    for (String step : fix.split("\n(?=Replace |Add to |Run in |In )")) {
      String instruction = step.substring(0, step.indexOf('\n'));
      String lines = step.substring(instruction.length() + 1);
      String[] tokens = instruction.split("[ :]");
      if (instruction.startsWith("In ")) {
        applyFlagEdit(instruction, lines);
      } else if (instruction.startsWith("Replace ")) {
        List<String> text = new ArrayList<>(Files.readAllLines(directory.resolve(tokens[1])));
        text.set(Integer.parseInt(tokens[2]) - 1, lines);
        writeFile(tokens[1], String.join("\n", text));
      } else if (instruction.startsWith("Add to the end of ")) {
        Path file = directory.resolve(tokens[5]);
        writeFile(tokens[5], (Files.exists(file) ? Files.readString(file) + "\n" : "") + lines);
      } else {
        String[] command = lines.split("[ =]", 3);
        environment.put(command[1], command[0].equals("unset") ? "" : command[2].replace("'", ""));
      }
    }
  }

  private void applyFlagEdit(String instruction, String newText) throws IOException {
    Matcher edit = FLAG_EDIT.matcher(instruction);
    assertThat(edit.matches()).as(instruction).isTrue();
    String name = edit.group("name");
    String oldText = Objects.toString(edit.group("old"), "");
    if (edit.group("line") == null) {
      assertThat(environment.get(name)).containsOnlyOnce(oldText);
      environment.put(name, environment.get(name).replace(oldText, newText));
      return;
    }
    List<String> lines = new ArrayList<>(Files.readAllLines(directory.resolve(name)));
    int lineIndex = Integer.parseInt(edit.group("line")) - 1;
    int offset = Integer.parseInt(edit.group("column")) - 1;
    String before = lines.get(lineIndex).substring(0, offset);
    String after = lines.get(lineIndex).substring(offset);
    assertThat(before).endsWith(Objects.toString(edit.group("after"), ""));
    assertThat(after).startsWith(Objects.toString(edit.group("before"), oldText));
    String separator = edit.group("space") == null ? "" : " ";
    lines.set(lineIndex, before + newText + separator + after.substring(oldText.length()));
    writeFile(name, String.join("\n", lines));
  }
}
