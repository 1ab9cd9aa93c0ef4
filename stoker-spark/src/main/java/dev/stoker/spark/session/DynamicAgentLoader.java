package dev.stoker.spark.session;

import com.sun.tools.attach.VirtualMachine;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import dev.stoker.spark.run.StandaloneRun;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;

/**
 * Loads the agent into this running JVM. This class must not refer to any bridge class, because the
 * agent must define those first.
 */
final class DynamicAgentLoader {
  private DynamicAgentLoader() {}

  /** Returns whether the agent is loaded. If loading fails, prints the JVM option to add. */
  static boolean ensureLoaded() {
    if (System.getProperty(RunDirectory.PATH_PROPERTY) != null) {
      return true;
    }
    String agentJar = "stoker-agent.jar";
    String error;
    try {
      agentJar = getJarPath(Class.forName("dev.stoker.agent.Premain"));
      error = runAttachProcess(agentJar);
    } catch (IOException | ClassNotFoundException | URISyntaxException e) {
      error = e.toString();
    }
    if (System.getProperty(RunDirectory.PATH_PROPERTY) != null) {
      return true;
    }
    System.err.printf(
        "stoker: This JVM rejected Stoker's agent (%s), so guards and findings are off.%n"
            + "stoker: Add %s%n",
        error, formatAddJvmFlagInstruction("-javaagent:" + agentJar));
    return false;
  }

  /**
   * The entry point of the attach process, which is needed because a JVM may not attach to itself.
   */
  public static void main(String[] pidAndAgentJar) {
    try {
      VirtualMachine testJvm = VirtualMachine.attach(pidAndAgentJar[0]);
      testJvm.loadAgent(pidAndAgentJar[1]);
      testJvm.detach();
    } catch (Exception | LinkageError error) {
      System.out.print(error.getMessage());
    }
  }

  private static String runAttachProcess(String agentJar) throws IOException, URISyntaxException {
    ProcessBuilder attachProcess =
        new ProcessBuilder(
            Processes.getJavaExecutable(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            getJarPath(DynamicAgentLoader.class),
            DynamicAgentLoader.class.getName(),
            String.valueOf(ProcessHandle.current().pid()),
            agentJar);
    // These may name a debugger port that this JVM has already bound.
    attachProcess.environment().keySet().removeIf(name -> name.matches(".*JAVA_(TOOL_)?OPTIONS"));
    try (var output = attachProcess.redirectErrorStream(true).start().getInputStream()) {
      String text = new String(output.readAllBytes(), StandardCharsets.UTF_8);
      return text.strip().replaceAll("\\s+", " ");
    }
  }

  private static String getJarPath(Class<?> type) throws URISyntaxException {
    return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI()).getPath();
  }

  private static String formatAddJvmFlagInstruction(String flag) {
    String quoted = '"' + flag + '"';
    String argument = flag.contains(" ") ? quoted : flag;
    return switch (StandaloneRun.detectBuildTool()) {
      case MAVEN -> "<argLine>" + argument + "</argLine> to the test plugin's configuration.";
      case GRADLE -> "jvmArgs(" + quoted + ") to the test task.";
      case SBT -> "Test / fork := true; Test / javaOptions += " + quoted + " to build.sbt.";
      default -> argument + " to the options of the JVM that runs the tests.";
    };
  }
}
