package dev.stoker.agent;

import dev.stoker.agent.archive.ClassArchiveLifecycle;
import dev.stoker.agent.launch.ForkedJvmRelauncher;
import dev.stoker.agent.runner.SparklessTestRecorder;
import dev.stoker.agent.warm.WarmJvmServer;
import dev.stoker.agent.weave.HookClassFileTransformer;
import dev.stoker.core.RunDirectory;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;

/** Installs Stoker in a JVM, once. {@code Premain} calls it by reflection. */
public final class AgentInstaller {
  private AgentInstaller() {}

  /**
   * @param runDirectory empty if neither {@code stoker run} nor the pytest plugin started this JVM
   * @param atLaunch false if the agent was attached to a running JVM
   */
  public static void install(String runDirectory, Instrumentation instrumentation, boolean atLaunch)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    if (System.getProperty(RunDirectory.PATH_PROPERTY) != null) {
      return;
    }
    System.setProperty(RunDirectory.PATH_PROPERTY, runDirectory);
    CodeSource source = AgentInstaller.class.getProtectionDomain().getCodeSource();
    Path agentJar = Path.of(source.getLocation().toURI());
    BridgeInstaller.install(agentJar, instrumentation);
    if (atLaunch) {
      ForkedJvmRelauncher.relaunchIfTestFork(agentJar);
    }
    if (System.getProperty("sun.java.command", "").startsWith(WarmJvmServer.MAIN_CLASS)) {
      WarmJvmServer.initialize(agentJar, instrumentation);
    }
    SparklessTestRecorder.install();
    ClassArchiveLifecycle archive =
        ClassArchiveLifecycle.restoreClassPathAndRegisterExitBuild(agentJar);
    HookClassFileTransformer.install(agentJar, instrumentation, atLaunch);
    if (archive != null) {
      archive.preloadIfEnabled();
    }
  }
}
