package dev.stoker.cli;

import dev.stoker.core.Journal;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The user's test command while it runs, and the JVMs that it started. */
final class TestProcess {
  private static final int CHARACTER_DEVICE = 2;
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration INTERRUPT_TIMEOUT = Duration.ofSeconds(2);

  private final Process process;
  private final Instant startTime = Instant.now();
  private final List<Thread> forwardingThreads = new ArrayList<>();

  TestProcess(List<String> command, RunDirectory run) throws IOException {
    this(createProcessBuilderWithAgent(command, run));
  }

  TestProcess(ProcessBuilder builder) {
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UsageException(
          "Cannot run " + builder.command().get(0) + ": not found, or not executable.");
    }
  }

  /** Copies the command's output to this process's own streams and to {@code listeners}. */
  void forwardOutput(List<OutputStream> listeners) {
    startForwarding(process.getInputStream(), System.out, listeners);
    startForwarding(process.getErrorStream(), System.err, listeners);
  }

  private static ProcessBuilder createProcessBuilderWithAgent(
      List<String> command, RunDirectory run) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(AgentEnvironmentConfigurer.addGradleInitScript(command, run))
            .redirectInput(Redirect.INHERIT);
    // If both streams have the same destination, a single pipe preserves their order.
    builder.redirectErrorStream(Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2")));
    UserEnvironment.restoreLocale(builder.environment());
    AgentEnvironmentConfigurer.install(builder.environment(), run);
    int fileType = (Integer) Files.getAttribute(Path.of("/dev/fd/1"), "unix:mode") >> 12;
    if (fileType == CHARACTER_DEVICE && System.getenv("NO_COLOR") == null) {
      builder.environment().putIfAbsent("PY_COLORS", "1");
    }
    return builder;
  }

  ProcessHandle getHandle() {
    return process.toHandle();
  }

  int awaitExit() throws InterruptedException {
    int status = process.waitFor();
    for (Thread thread : forwardingThreads) {
      // A daemon that the build started may hold the pipe open.
      thread.join(1000);
    }
    return status;
  }

  /** A terminal's Ctrl-C reaches the command too, so it first gets time to exit by itself. */
  void interrupt() {
    List<ProcessHandle> tree = new ArrayList<>(process.descendants().toList());
    if (!awaitTermination(List.of(process.toHandle()), INTERRUPT_TIMEOUT)) {
      process.destroy();
    }
    tree.add(process.toHandle());
    awaitTermination(List.of(process.toHandle()), EXIT_TIMEOUT);
    tree.forEach(ProcessHandle::destroy);
    awaitOrKill(tree);
  }

  /** PySpark's JVM exits shortly after Python does. */
  void awaitOrKillTestJvms(RunDirectory run) throws IOException {
    List<ProcessHandle> jvms = new ArrayList<>();
    for (Journal journal : run.listJournals()) {
      long pid = Long.parseLong(journal.id());
      if (!Files.exists(run.getKeepAliveMarker(pid))) {
        ProcessHandle.of(pid).filter(this::belongsToThisRun).ifPresent(jvms::add);
      }
    }
    awaitOrKill(jvms);
  }

  /** Excludes a build daemon that predates the run, and a process that has reused a JVM's id. */
  private boolean belongsToThisRun(ProcessHandle jvm) {
    ProcessHandle.Info info = jvm.info();
    return info.startInstant()
            .filter(instant -> instant.isAfter(startTime.minusSeconds(2)))
            .isPresent()
        && info.command().filter(path -> path.endsWith("/java")).isPresent();
  }

  private static void awaitOrKill(List<ProcessHandle> processes) {
    if (!awaitTermination(processes, EXIT_TIMEOUT)) {
      processes.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Polls, since onExit() backs off by seconds for a process that is not a child. */
  static boolean awaitTermination(List<ProcessHandle> processes, Duration timeout) {
    Instant deadline = Instant.now().plus(timeout);
    while (processes.stream().anyMatch(Processes::isRunning)) {
      if (Instant.now().isAfter(deadline)) {
        return false;
      }
      LockSupport.parkNanos(10_000_000);
    }
    return true;
  }

  private void startForwarding(
      InputStream source, PrintStream destination, List<OutputStream> listeners) {
    Runnable forward =
        () -> {
          byte[] buffer = new byte[1 << 16];
          try {
            for (int length; (length = source.read(buffer)) >= 0; ) {
              destination.write(buffer, 0, length);
              destination.flush();
              synchronized (listeners) {
                for (OutputStream listener : listeners) {
                  listener.write(buffer, 0, length);
                }
              }
            }
          } catch (IOException closed) {
            // The command has exited.
          }
        };
    Thread thread = new Thread(forward);
    thread.setDaemon(true);
    thread.start();
    forwardingThreads.add(thread);
  }
}
