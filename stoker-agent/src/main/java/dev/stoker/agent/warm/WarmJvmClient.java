package dev.stoker.agent.warm;

import dev.stoker.agent.command.JavaAgentOption;
import dev.stoker.agent.command.JavaApplication;
import dev.stoker.agent.command.JavaCommand;
import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.agent.command.SurefireProperties;
import dev.stoker.agent.warm.RunConnection.Frame;
import dev.stoker.agent.warm.RunConnection.FrameType;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.Json;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Settings;
import dev.stoker.core.WarmJvmStateFile;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs in a build tool's fork, and has a {@link WarmJvmServer} perform the fork's run. */
public final class WarmJvmClient {
  /** The exit of a run. {@code status} is empty if the JVM died without reporting one. */
  public record RunResult(long pid, OptionalInt status) {}

  private static final String SLOT_PREFIX = "fork-";

  /** Each module of a build has its own working directory, and so its own JVM. */
  private static final int MAX_KEPT_JVMS = 3;

  /** The server accepts a connection only after it has cleaned up the previous run. */
  private static final Duration RESPONSE_TIMEOUT = Duration.ofSeconds(30);

  private static final long POLL_INTERVAL_NANOS = 10_000_000;

  private final RunDirectory run;
  private final WarmJvmStateFile stateFile;
  private final RunRequest request;
  private final Supplier<List<String>> serverCommand;
  private @Nullable Process launchedServer;

  private WarmJvmClient(RunDirectory run, RunRequest request, Supplier<List<String>> serverCommand)
      throws IOException {
    this.run = run;
    this.request = request;
    this.serverCommand = serverCommand;
    this.stateFile =
        WarmJvmStateFile.createSlot(
            SLOT_PREFIX + Integer.toHexString(System.getProperty("user.dir").hashCode()));
  }

  /**
   * Records whether the run was warm, or why not. Returns empty if the caller must run it.
   *
   * @param fork the command line of this JVM
   * @param optionAdder adds Stoker's options to the command line of a JVM that runs tests
   */
  public static Optional<RunResult> tryRun(
      RunDirectory run,
      Settings settings,
      Path agentJar,
      JavaCommand fork,
      UnaryOperator<List<String>> optionAdder) {
    List<String> userOptions = new ArrayList<>(fork.jvmOptions());
    userOptions.removeIf(JavaAgentOption::matches);
    try {
      JavaApplication application = JavaApplication.of(fork);
      requireSupportedFork(fork, userOptions, application);
      List<String> command = new ArrayList<>(List.of(Processes.getJavaExecutable()));
      command.addAll(fork.jvmOptions());
      command.addAll(List.of("-cp", agentJar.toString(), WarmJvmServer.MAIN_CLASS));
      RunRequest request = createRequest(run, settings, agentJar, userOptions, application);
      return Optional.of(
          new WarmJvmClient(run, request, () -> optionAdder.apply(command)).lockSlotAndRun());
    } catch (RunRefusedException refusal) {
      logColdStart(run, refusal.getMessage());
    } catch (IOException error) {
      logColdStart(run, "no JVM could be kept: " + error);
    }
    return Optional.empty();
  }

  public static void logColdStart(RunDirectory run, @Nullable String reason) {
    run.openJournal().append(JournalEntry.note(WarmJvmStateFile.COLD_START + reason + "."));
  }

  private static void requireSupportedFork(
      JavaCommand fork, List<String> userOptions, JavaApplication application)
      throws IOException, RunRefusedException {
    if (SurefireProperties.readText(fork.arguments()).contains("useSystemClassLoader=false")) {
      throw new RunRefusedException("a JVM with useSystemClassLoader=false cannot be kept");
    }
    for (String option : userOptions) {
      if (option.matches(
          "(-javaagent:|--module-path|--patch-module|-Xbootclasspath|-Djava.system.class.loader|-Djava.security.manager=(?!allow)).*")) {
        // What follows the name can hold a secret.
        throw new RunRefusedException("a JVM with " + option.split("=", 2)[0] + " cannot be kept");
      }
    }
    for (File jar : application.classPath().libraries()) {
      if (jar.getName().startsWith("spark-core_")) {
        return;
      }
    }
    throw new RunRefusedException("the fork's own class path has no released spark-core jar");
  }

  private static RunRequest createRequest(
      RunDirectory run,
      Settings settings,
      Path agentJar,
      List<String> userOptions,
      JavaApplication application)
      throws IOException {
    Map<String, String> properties = new HashMap<>();
    for (String key : List.of("java.class.path", "sun.java.command", RunDirectory.PATH_PROPERTY)) {
      properties.put(key, System.getProperty(key));
    }
    Map<String, String> environment = new HashMap<>(System.getenv());
    JavaAgentOption.removeFrom(environment);
    return new RunRequest(
        ProcessHandle.current().pid(),
        run.path().toString(),
        PartitionedClassPath.join(application.classPath().entries()),
        application.mainClass(),
        application.arguments(),
        properties,
        environment,
        LaunchInputs.collect(
            userOptions,
            application.classPath(),
            settings,
            WarmJvmServer.listStokerJars(agentJar)));
  }

  private RunResult lockSlotAndRun() throws IOException, RunRefusedException {
    try (RandomAccessFile lock =
        new RandomAccessFile(stateFile.path().resolveSibling("lock").toFile(), "rw")) {
      if (lock.getChannel().tryLock() == null) {
        throw new RunRefusedException("another run is using the kept JVM");
      }
      try {
        return connectAndRun(WarmJvmStateFile.WARM_START + "reused the JVM of an earlier run.");
      } catch (RunRefusedException refusal) {
        launchServer();
        return connectAndRun(WarmJvmStateFile.COLD_START + refusal.getMessage() + ".");
      }
    }
  }

  /** Throws only before the run has begun. */
  private RunResult connectAndRun(String note) throws IOException, RunRefusedException {
    ServerAddress address;
    try {
      address = Json.read(Files.readString(stateFile.path()), ServerAddress.class);
    } catch (IOException | IllegalArgumentException absent) {
      throw new RunRefusedException("no JVM was kept from an earlier run");
    }
    RunConnection connection;
    try {
      connection = new RunConnection(new Socket(InetAddress.getLoopbackAddress(), address.port()));
      connection.sendSecret(address.clientSecret());
      connection.expectSecret(address.serverSecret(), RESPONSE_TIMEOUT);
      connection.sendText(FrameType.REQUEST, Json.toCompactJson(request));
      String refusal = connection.readFrame().getText();
      if (!refusal.isEmpty()) {
        throw new RunRefusedException(refusal);
      }
    } catch (IOException exited) {
      throw new RunRefusedException(stateFile.readExitReason(address.pid()));
    }
    stateFile.path().toFile().setLastModified(System.currentTimeMillis());
    run.openJournal().append(JournalEntry.note(note));
    return new RunResult(address.pid(), relayStandardStreams(connection));
  }

  private OptionalInt relayStandardStreams(RunConnection connection) {
    Thread inputRelay =
        new Thread(
            () -> connection.sendStandardInput(new FileInputStream(FileDescriptor.in)),
            "stoker-stdin");
    inputRelay.setDaemon(true);
    inputRelay.start();
    OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    OutputStream stderr = new FileOutputStream(FileDescriptor.err);
    OptionalInt status = OptionalInt.empty();
    try {
      while (true) {
        Frame frame = connection.readFrame();
        switch (frame.type()) {
          case STDOUT -> stdout.write(frame.payload());
          case STDERR -> stderr.write(frame.payload());
          case FINAL_STATUS -> {
            return OptionalInt.of(Integer.parseInt(frame.getText()));
          }
          default -> status = OptionalInt.of(Integer.parseInt(frame.getText()));
        }
      }
    } catch (IOException serverExited) {
      Process server = launchedServer;
      if (status.isEmpty()
          && server != null
          && !server.onExit().completeOnTimeout(server, 5, TimeUnit.SECONDS).join().isAlive()) {
        return OptionalInt.of(server.exitValue());
      }
      return status;
    }
  }

  private void launchServer() throws IOException, RunRefusedException {
    stateFile.delete();
    stopLeastRecentlyUsedServers();
    Path log = stateFile.path().resolveSibling("jvm.log");
    Files.deleteIfExists(log);
    ProcessBuilder builder =
        new ProcessBuilder(new ArrayList<>(serverCommand.get()))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.command().add(stateFile.path().toString());
    // Their options are on the command line.
    builder.environment().keySet().removeAll(JavaCommand.OPTION_VARIABLES);
    Process server = builder.start();
    launchedServer = server;
    server.getOutputStream().close();
    while (!Files.exists(stateFile.path())) {
      if (!server.isAlive()) {
        throw new RunRefusedException("the JVM to keep did not start; see " + log);
      }
      LockSupport.parkNanos(POLL_INTERVAL_NANOS);
    }
  }

  private static void stopLeastRecentlyUsedServers() throws IOException {
    List<WarmJvmStateFile> files = new ArrayList<>(WarmJvmStateFile.listAll());
    files.removeIf(
        file ->
            !file.path()
                .getName(file.path().getNameCount() - 2)
                .toString()
                .startsWith(SLOT_PREFIX));
    files.sort(Comparator.comparingLong(file -> file.path().toFile().lastModified()));
    for (WarmJvmStateFile file : files.subList(0, Math.max(0, files.size() - MAX_KEPT_JVMS + 1))) {
      file.delete();
    }
  }
}
