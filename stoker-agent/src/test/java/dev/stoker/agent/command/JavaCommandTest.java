package dev.stoker.agent.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaCommandTest {

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    return Files.writeString(file, text);
  }

  @Test
  void extractsMainClassFromArgumentFile(@TempDir Path directory) throws IOException {
    List<String> options = List.of("-Dfolder=a b\\c", "-classpath", "x.jar:".repeat(50_000));
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("sbt.ForkMain", "40123"));
    List<String> arguments = List.of("java", ArgumentFile.write(directory.resolve("all"), all));

    List<String> changed = ArgumentFile.moveMainClassToCommandLine(arguments, directory);

    assertThat(changed).hasSize(4).endsWith("sbt.ForkMain", "40123");
    ArgumentFile.write(directory.resolve("options"), options);
    assertThat(Path.of(changed.get(1).substring(1)))
        .hasSameBinaryContentAs(directory.resolve("options"));
    List<String> freeForm =
        List.of("java", "@" + write(directory.resolve("free"), "-cp x.jar Main"));
    assertThat(ArgumentFile.moveMainClassToCommandLine(freeForm, directory)).isEqualTo(freeForm);
  }

  @Test
  void findsMainClassAfterOptionsWithValues(@TempDir Path jars) throws IOException {
    write(jars.resolve("a.jar"), "");
    write(jars.resolve("notes.txt"), "");
    String classPath = "conf:" + jars + "/*";
    JavaCommand command =
        JavaCommand.parse(List.of("java", "--add-opens", "a/b=c", "-cp", classPath, "Main", "x"));

    assertThat(command.arguments().get(command.mainIndex())).isEqualTo("Main");
    assertThat(command.classPath()).isEqualTo("conf:" + jars + "/a.jar");
  }
}
