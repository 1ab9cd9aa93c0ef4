package dev.stoker.agent.launch;

import dev.stoker.agent.command.ArgumentFile;
import dev.stoker.agent.command.JavaAgentOption;
import dev.stoker.agent.command.JavaCommand;
import dev.stoker.agent.command.SurefireProperties;
import dev.stoker.agent.warm.WarmJvmClient;
import dev.stoker.core.BuildTool;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Relaunches a JVM that a build tool forked for tests, with Stoker's options, and records the
 * child's exit status. No build tool can be told from outside to pass options to its forks only.
 */
public final class ForkedJvmRelauncher {
  static final String SUPERVISOR_PID_PROPERTY = "stoker.supervisor";
  private static final long POLL_INTERVAL_MILLIS = 200;

  /** Options through which this JVM already holds a debugger's or profiler's port, or its heap. */
  private static final List<String> EXCLUSIVE_OPTIONS =
      List.of("-agentlib:", "-agentpath:", "-Xrun", "-XX:+AlwaysPreTouch");

  private ForkedJvmRelauncher() {}

  /** Does not return if it relaunches this JVM. */
  public static void relaunchIfTestFork(Path agentJar) throws IOException {
    String supervisorPid = System.clearProperty(SUPERVISOR_PID_PROPERTY);
    if (supervisorPid != null) {
      haltWhenSupervisorExits(Long.parseLong(supervisorPid));
      return;
    }
    BuildTool tool = detectBuildToolFromMainCommand();
    Optional<RunDirectory> run =
        tool == BuildTool.UNKNOWN ? Optional.empty() : RunDirectory.findCurrent();
    if (run.isEmpty()) {
      return;
    }
    Settings settings = RunDirectory.resolveJvmSettings();
    List<String> command = readCommandLine();
    if (!settings.isEnabled(Setting.ENABLED) || command.size() < 2 || !usesSpark(command)) {
      return;
    }
    List<String> jvmOptions = JavaCommand.getCurrentJvmOptions();
    boolean keepsWarm = settings.isEnabled(Setting.KEEP_WARM);
    if (!canRelaunch(command, jvmOptions)) {
      if (keepsWarm) {
        WarmJvmClient.logColdStart(
            run.get(), "a JVM with a debugger, a profiler or a pre-touched heap cannot be kept");
      }
      return;
    }
    List<String> forkCommand = ArgumentFile.moveMainClassToCommandLine(command, run.get().path());
    if (keepsWarm) {
      // An archive would load the classes that each run must load again.
      Settings serverSettings = settings.withOverrides(Map.of(Setting.ARCHIVE.key(), "false"));
      WarmJvmClient.tryRun(
              run.get(),
              settings,
              agentJar,
              JavaCommand.ofCurrentJvm(forkCommand),
              serverCommand ->
                  createTestCommand(run.get(), serverSettings, tool, serverCommand).build())
          .ifPresent(result -> recordExitAndHalt(run.get(), result.pid(), result.status()));
    }
    TestJvmCommand testCommand = createTestCommand(run.get(), settings, tool, forkCommand);
    testCommand.addOption("-D" + SUPERVISOR_PID_PROPERTY + "=" + ProcessHandle.current().pid());
    runChildAndHalt(testCommand.build(), run.get());
  }

  private static TestJvmCommand createTestCommand(
      RunDirectory run, Settings settings, BuildTool tool, List<String> command) {
    TestJvmCommand testCommand = new TestJvmCommand(run, settings, tool, command);
    List<String> heapOptions =
        JavaCommand.getCurrentJvmOptions().stream()
            .filter(ForkedJvmRelauncher::isHeapOption)
            .toList();
    boolean hasGradleDefaultHeap =
        tool == BuildTool.GRADLE
            && heapOptions.equals(List.of("-Xmx512m"))
            && !run.getBuildInfo().setsHeap();
    if (heapOptions.isEmpty() || hasGradleDefaultHeap) {
      testCommand.addHeapSizeOptions(Runtime.getRuntime().maxMemory());
    }
    return testCommand;
  }

  /** Whether a build tool forked this JVM, so that everything in it belongs to the tests. */
  static boolean isTestFork() {
    return detectBuildToolFromMainCommand() != BuildTool.UNKNOWN;
  }

  private static boolean canRelaunch(List<String> command, List<String> jvmOptions) {
    for (String option : jvmOptions) {
      for (String prefix : EXCLUSIVE_OPTIONS) {
        if (option.startsWith(prefix)) {
          return false;
        }
      }
    }
    for (String argument : command) {
      // Java 17 encodes a child's arguments in file.encoding, and the child decodes by its locale.
      byte[] encoded = argument.getBytes(Charset.defaultCharset());
      if (!Arrays.equals(encoded, argument.getBytes(ArgumentFile.ENCODING))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isHeapOption(String option) {
    return option.matches("-Xmx.*|-XX:(MaxHeapSize|MaxRAM|MaxRAMPercentage|MaxRAMFraction)=.*");
  }

  private static BuildTool detectBuildToolFromMainCommand() {
    String mainCommand = System.getProperty("sun.java.command", "");
    if (mainCommand.contains("surefirebooter")
        || mainCommand.startsWith("org.apache.maven.surefire.booter.")
        || mainCommand.startsWith("org.scalatest.tools.Runner")) {
      return BuildTool.MAVEN;
    } else if (mainCommand.contains("GradleWorkerMain")
        && mainCommand.contains("Gradle Test Executor")) {
      return BuildTool.GRADLE;
    }
    return mainCommand.startsWith("sbt.ForkMain") ? BuildTool.SBT : BuildTool.UNKNOWN;
  }

  /** On Linux, ProcessHandle omits a command line longer than a page. */
  private static List<String> readCommandLine() throws IOException {
    Path procFile = Path.of("/proc/self/cmdline");
    List<String> command = new ArrayList<>();
    command.add(Processes.getJavaExecutable());
    if (Files.exists(procFile)) {
      List<String> arguments =
          List.of(new String(Files.readAllBytes(procFile), ArgumentFile.ENCODING).split("\0", -1));
      command.addAll(arguments.subList(1, arguments.size() - 1));
    } else {
      command.addAll(List.of(ProcessHandle.current().info().arguments().orElse(new String[0])));
    }
    return command;
  }

  /** Without the system class loader, Surefire can pass the class path in a file. */
  private static boolean usesSpark(List<String> command) throws IOException {
    return ClassLoader.getSystemResource("org/apache/spark/SparkContext.class") != null
        || SurefireProperties.readText(command).contains("spark-core_");
  }

  private static void runChildAndHalt(List<String> command, RunDirectory run) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
    // On the command line, the agent is not inherited by the processes that tests start.
    JavaAgentOption.removeFrom(builder.environment())
        .ifPresent(option -> builder.command().add(1, option));
    Process child = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> terminateChild(child)));
    recordExitAndHalt(run, child.pid(), OptionalInt.of(child.onExit().join().exitValue()));
  }

  /** {@code status} is empty if the JVM with {@code pid} died with an unknown status. */
  private static void recordExitAndHalt(RunDirectory run, long pid, OptionalInt status) {
    if (status.orElse(0) != 0) {
      run.openJournal(pid)
          .append(entry -> entry.exit = new JournalEntry.Exit(status.getAsInt(), null));
    }
    // Not exit(): this JVM has run nothing, and another agent's hook could overwrite its results.
    Runtime.getRuntime().halt(status.orElse(1));
  }

  private static void terminateChild(Process child) {
    child.destroy();
    child.onExit().completeOnTimeout(child, 10, TimeUnit.SECONDS).join().destroyForcibly();
  }

  /** A build tool that sends SIGKILL to its fork expects the tests to end with it. */
  private static void haltWhenSupervisorExits(long pid) {
    Thread thread =
        new Thread(
            () -> {
              while (isParentProcessId(pid)) {
                LockSupport.parkNanos(POLL_INTERVAL_MILLIS * 1_000_000);
              }
              Runtime.getRuntime().halt(137);
            },
            "stoker-supervisor");
    thread.setDaemon(true);
    thread.start();
  }

  private static boolean isParentProcessId(long pid) {
    try {
      return ProcessHandle.current().parent().filter(parent -> parent.pid() == pid).isPresent();
    } catch (OutOfMemoryError heapExhausted) {
      return true;
    }
  }
}
