package dev.stoker.core;

import java.nio.file.Path;

/** Facts about this process and others. */
public final class Processes {
  private Processes() {}

  /** The {@code java} executable of this JVM. */
  public static String getJavaExecutable() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** A zombie process counts as alive, but has no command. */
  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
