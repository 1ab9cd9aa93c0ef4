package dev.stoker.agent.launch;

import dev.stoker.agent.command.JavaAgentOption;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scopes;
import java.util.List;

/**
 * Keeps the agent out of the processes that tests start, in a JVM that still has it in its own
 * environment: Surefire with {@code forkCount=0}, sbt without a fork, a console launcher, PySpark.
 */
final class ChildProcessAgentRemovalHooks {
  /** Prefixes of the classes through which a build tool forks a JVM while other tests run in it. */
  private static final List<String> FORKING_CLASSES =
      List.of(
          "sbt.Fork",
          "org.apache.maven.plugin.surefire.booterclient.ForkStarter",
          "org.scalatest.tools.maven.");

  private ChildProcessAgentRemovalHooks() {}

  /** {@code start()}, {@code startPipeline} and {@code Runtime.exec} all call this overload. */
  @Hook(type = "java.lang.ProcessBuilder", before = "start", descriptor = "\\(\\[.*")
  static void removeAgentOption(Call call) {
    if (JavaAgentOption.isInJavaToolOptions(System.getenv()) && isCalledByTest()) {
      JavaAgentOption.removeFrom(call.<ProcessBuilder>getTarget().environment());
    }
  }

  private static boolean isCalledByTest() {
    if (ForkedJvmRelauncher.isTestFork() || Scopes.isRunningOnThisThread()) {
      return true;
    }
    return Scopes.isAnyRunning() && !isCalledByBuildTool();
  }

  private static boolean isCalledByBuildTool() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> FORKING_CLASSES.stream().anyMatch(frame.getClassName()::startsWith)));
  }
}
