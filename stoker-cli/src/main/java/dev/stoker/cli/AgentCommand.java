package dev.stoker.cli;

import picocli.CommandLine.Command;

@Command(
    name = "agent",
    description = "Prints the JVM option that attaches Stoker, for an IDE or a build file.")
final class AgentCommand implements Runnable {
  @Override
  public void run() {
    System.out.println(
        AgentEnvironmentConfigurer.formatAgentOption(AgentEnvironmentConfigurer.getJarDirectory()));
  }
}
