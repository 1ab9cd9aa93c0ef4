package dev.stoker.cli;

import dev.stoker.core.Processes;
import dev.stoker.core.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One way to run a suite: a command, and its whole environment. */
public record RunConfiguration(String name, List<String> command, Map<String, String> environment) {
  /** The command without Stoker, even where pip has installed the plugin. */
  public static RunConfiguration forStock(List<String> command, Map<String, String> environment) {
    return new RunConfiguration("stock", command, environment)
        .withAppendedVariable("PYTEST_ADDOPTS", " ", "-p no:stoker.plugin");
  }

  /** {@code stoker run} in a process of its own, so that its start and its report are timed too. */
  public static RunConfiguration forStoker(
      List<String> command, Map<String, String> environment, Settings settings) {

    String cliJar =
        AgentEnvironmentConfigurer.getJarDirectory().resolve("stoker-cli.jar").toString();
    List<String> cliCommand =
        new ArrayList<>(List.of(Processes.getJavaExecutable(), "-XX:+UseSerialGC"));
    Map<String, String> cliEnvironment = new HashMap<>(environment);
    UserEnvironment.forceUtf8LocaleForChildJvm(cliCommand, cliEnvironment);
    cliCommand.addAll(List.of("-jar", cliJar, "run"));
    settings
        .getExplicitValues()
        .forEach((key, value) -> cliCommand.add("--set=" + key + "=" + value));
    cliCommand.add("--");
    cliCommand.addAll(command);
    return new RunConfiguration("stoker", cliCommand, cliEnvironment);
  }

  public RunConfiguration withName(String newName) {
    return new RunConfiguration(newName, command, environment);
  }

  /** Appends {@code value} to an environment variable that holds a list. */
  public RunConfiguration withAppendedVariable(String variable, String separator, String value) {
    Map<String, String> extended = new HashMap<>(environment);
    AgentEnvironmentConfigurer.appendToVariable(extended, variable, separator, value);
    return new RunConfiguration(name, command, extended);
  }
}
