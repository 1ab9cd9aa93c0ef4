package dev.stoker.cli;

import dev.stoker.core.BuildTool;
import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.RunDirectory;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Adds the Java agent and the Python package to a command's environment. */
final class AgentEnvironmentConfigurer {
  private AgentEnvironmentConfigurer() {}

  /** In a checkout, a wheel or an archive, the jars are in the Python package. */
  static Path getJarDirectory() {
    try {
      var cliJar =
          AgentEnvironmentConfigurer.class.getProtectionDomain().getCodeSource().getLocation();
      return Path.of(cliJar.toURI()).resolveSibling("");
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Makes every JVM and every pytest that inherits this environment load Stoker. */
  static void install(Map<String, String> environment, RunDirectory run) throws IOException {
    // Links only the package: its parent may be another Python's site-packages.
    Path importDirectory = Files.createDirectory(run.path().resolve("python"));
    Files.createSymbolicLink(
        importDirectory.resolve("stoker"), getJarDirectory().resolve("..").normalize());
    // sbt's script splits the variable at spaces and keeps its quotes, so avoid both where
    // possible.
    Path jarDirectory =
        containsSpace(getJarDirectory())
            ? importDirectory.resolve("stoker/jars")
            : getJarDirectory();
    addAgentOption(environment, jarDirectory, run);
    PythonLoaderInstaller.install(importDirectory, environment);
    environment.put("STOKER_RUN", run.path().toString());
  }

  static void addAgentOption(Map<String, String> environment, Path jarDirectory, RunDirectory run) {
    String option = formatAgentOption(jarDirectory) + "=" + run.path();
    appendToVariable(
        environment, "JAVA_TOOL_OPTIONS", " ", containsSpace(option) ? '"' + option + '"' : option);
  }

  static String formatAgentOption(Path jarDirectory) {
    return "-javaagent:" + jarDirectory.resolve("stoker-agent.jar");
  }

  /** Returns {@code command} unchanged, unless it starts Gradle. */
  static List<String> addGradleInitScript(List<String> command, RunDirectory run)
      throws IOException {
    List<String> extended = new ArrayList<>(command);
    if (BuildTool.ofExecutable(command.get(0)) == BuildTool.GRADLE) {
      String script =
          ClasspathResourceReader.readText(AgentEnvironmentConfigurer.class, "init.gradle");
      extended.add(
          1, "--init-script=" + Files.writeString(run.path().resolve("init.gradle"), script));
    }
    return extended;
  }

  static void appendToVariable(
      Map<String, String> environment, String name, String separator, String value) {
    environment.merge(
        name,
        value,
        (existing, appended) -> existing.isEmpty() ? appended : existing + separator + appended);
  }

  private static boolean containsSpace(Object text) {
    return text.toString().contains(" ");
  }
}
