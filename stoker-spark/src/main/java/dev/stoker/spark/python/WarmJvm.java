package dev.stoker.spark.python;

import dev.stoker.core.JvmDefaultsSnapshot;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.WarmJvmStateFile;
import dev.stoker.spark.compat.PythonSupportAccessor;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.warm.SparkRunResetter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import org.jspecify.annotations.Nullable;
import py4j.Gateway;

/** Keeps a PySpark JVM running after its Python process exits, and resets it for the next run. */
final class WarmJvm {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private static final class Holder {
    @Nullable WarmJvm instance;
  }

  private final Gateway gateway;
  private final WarmJvmStateFile stateFile;
  private final JvmLaunchInputFiles launchInputs = new JvmLaunchInputFiles();
  private final JvmDefaultsSnapshot initialDefaults = new JvmDefaultsSnapshot();
  private final Level initialLogLevel = LogManager.getRootLogger().getLevel();
  private final Duration idleTimeout =
      Duration.ofSeconds(StokerRuntime.getSettings().getLong(Setting.WARM_IDLE));
  private Optional<ProcessHandle> clientProcess = Optional.empty();
  private Instant idleSince = Instant.now();
  private boolean needsReset;

  /** Why this JVM can serve no further run. Null while it can. */
  private @Nullable String exitReason;

  private WarmJvm(Gateway gateway, Path stateFile) throws IOException {
    this.gateway = gateway;
    this.stateFile = new WarmJvmStateFile(stateFile);
    Thread monitor = new Thread(null, this::exitWhenUnused, "stoker-warm", 0, false);
    monitor.setDaemon(true);
    monitor.start();
  }

  /** Returns why this JVM cannot serve the run, or an empty string if the run has begun. */
  static synchronized String tryBeginRun(
      Gateway gateway, Path runDirectory, long clientPid, Path stateFile) throws IOException {
    WarmJvm jvm = getHolder().instance;
    if (jvm == null) {
      jvm = new WarmJvm(gateway, stateFile);
      getHolder().instance = jvm;
    } else {
      jvm.resetIfNeeded();
      String refusal =
          jvm.exitReason != null
              ? jvm.exitReason
              : jvm.launchInputs.findChangedFile().map(file -> file + " changed").orElse("");
      if (!refusal.isEmpty()) {
        return refusal;
      }
    }
    jvm.needsReset = true;
    jvm.clientProcess = ProcessHandle.of(clientPid);
    SparkRunResetter.switchToRunDirectory(runDirectory);
    RunDirectory directory = TestRun.get().getRunDirectory();
    Files.writeString(directory.getKeepAliveMarker(ProcessHandle.current().pid()), "");
    return "";
  }

  /** PySpark's JVM exits at the end of its standard input, so a warm JVM never reads that end. */
  static InputStream wrapStdinToBlockAtEof(InputStream input) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        int nextByte = input.read();
        while (nextByte < 0 && isWarm()) {
          LockSupport.park();
        }
        return nextByte;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return input.read(buffer, offset, length);
      }
    };
  }

  private static synchronized boolean isWarm() {
    return getHolder().instance != null;
  }

  private static Holder getHolder() {
    return StokerRuntime.getJvmState().get(Holder.class, Holder::new);
  }

  private void exitWhenUnused() {
    try {
      while (shouldKeepRunning()) {
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      }
    } finally {
      System.exit(0);
    }
  }

  private boolean shouldKeepRunning() {
    synchronized (WarmJvm.class) {
      if (clientProcess.filter(ProcessHandle::isAlive).isPresent()) {
        return true;
      }
      try {
        resetIfNeeded();
      } catch (IOException resetFailure) {
        // It has set exitReason.
      }
      if (stateFile.shouldKeepRunning(exitReason, idleSince, idleTimeout)) {
        return true;
      }
      exitReason = "the kept JVM has exited";
      return false;
    }
  }

  private void resetIfNeeded() throws IOException {
    if (!needsReset) {
      return;
    }
    needsReset = false;
    exitReason = "the kept JVM could not be reset";
    reset();
    exitReason = SparkRunResetter.findExitReason();
  }

  /** Removes the state of the last run. */
  private void reset() throws IOException {
    clientProcess = Optional.empty();
    idleSince = Instant.now();

    PythonClientState.discardExitedClientState();
    // Py4J gives the objects that Python holds the ids o0, o1 and so on.
    PythonSupportAccessor.getGatewayObjectsById(gateway)
        .keySet()
        .removeIf(id -> id.matches("o\\d+"));
    SparkRunResetter.stopSparkAndDeleteRunStorage();
    initialDefaults.restore();
    Configurator.setRootLevel(initialLogLevel);
  }
}
