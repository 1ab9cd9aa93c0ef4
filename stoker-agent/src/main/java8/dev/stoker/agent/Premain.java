package dev.stoker.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;

/** The agent's entry point. It is Java 8 bytecode, because every JVM of a build loads it. */
public final class Premain {
  private Premain() {}

  public static void premain(String runDirectory, Instrumentation instrumentation) {
    install(runDirectory, instrumentation, true);
  }

  public static void agentmain(String runDirectory, Instrumentation instrumentation) {
    install(runDirectory, instrumentation, false);
  }

  private static void install(
      String runDirectory, Instrumentation instrumentation, boolean atLaunch) {
    try {
      String version = System.getProperty("java.specification.version");
      if (Double.parseDouble(version) < 17) {
        new File(runDirectory, "java-too-old").createNewFile();
        return;
      }
      Class.forName("dev.stoker.agent.AgentInstaller")
          .getMethod("install", String.class, Instrumentation.class, boolean.class)
          .invoke(null, runDirectory == null ? "" : runDirectory, instrumentation, atLaunch);
    } catch (Throwable error) {
      // An exception from premain aborts the JVM.
      Throwable cause = error.getCause() == null ? error : error.getCause();
      System.err.println("stoker: could not attach, so this JVM runs as stock: " + cause);
    }
  }
}
