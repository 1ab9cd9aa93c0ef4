package dev.stoker.agent.warm;

import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.agent.warm.RunConnection.FrameType;
import dev.stoker.agent.weave.WarmJvmHookTransformer;
import dev.stoker.core.Json;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.WarmJvmStateFile;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a warm JVM. It performs one run at a time, and exits when it cannot be reset.
 */
public final class WarmJvmServer {
  public static final String MAIN_CLASS = "dev.stoker.agent.warm.WarmJvmServer";
  private static final int POLL_INTERVAL_MILLIS = 100;
  private static final Duration SECRET_TIMEOUT = Duration.ofSeconds(1);

  private static @Nullable WarmJvmServer instance;

  private final Instrumentation instrumentation;
  private final Path agentJar;
  private final ClassLoader applicationLoader = ClassLoader.getSystemClassLoader();
  private final ProcessStateSwitcher processState = new ProcessStateSwitcher();
  private final Duration idleTimeout =
      Duration.ofSeconds(RunDirectory.resolveJvmSettings().getLong(Setting.WARM_IDLE));
  private Map<String, String> launchInputs = Map.of();
  private @Nullable KeptLibraries keptLibraries;
  private Instant idleSince = Instant.now();

  /** Why this JVM can serve no further run. Null while it can. */
  private @Nullable String exitReason;

  private WarmJvmServer(Path agentJar, Instrumentation instrumentation) {
    this.agentJar = agentJar;
    this.instrumentation = instrumentation;
  }

  /** The agent calls this before {@link #main}. */
  public static void initialize(Path agentJar, Instrumentation instrumentation) {
    instance = new WarmJvmServer(agentJar, instrumentation);
  }

  /** The only argument is the path of the state file. */
  public static void main(String[] args) {
    try {
      Objects.requireNonNull(instance).serve(new WarmJvmStateFile(Path.of(args[0])));
    } catch (Throwable error) {
      Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), error);
      System.exit(1);
    }
    System.exit(0);
  }

  /** If the project depends on Stoker, {@code agentJar} is in its repository, with no sibling. */
  static List<Path> listStokerJars(Path agentJar) {
    return Stream.of(agentJar, agentJar.resolveSibling("stoker-spark.jar"))
        .filter(Files::exists)
        .toList();
  }

  private void serve(WarmJvmStateFile stateFile)
      throws IOException,
          ReflectiveOperationException,
          UnmodifiableClassException,
          InterruptedException {
    if (!WarmJvmHookTransformer.install(agentJar, instrumentation)) {
      throw new IllegalStateException(
          "Java " + Runtime.version() + " lacks a method that WarmJvmHooks patches.");
    }
    // The cache would return the old content of a jar that the build has replaced.
    URLConnection.setDefaultUseCaches("jar", false);
    try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      listener.setSoTimeout(POLL_INTERVAL_MILLIS);
      ServerAddress address =
          new ServerAddress(
              ProcessHandle.current().pid(),
              listener.getLocalPort(),
              UUID.randomUUID().toString(),
              UUID.randomUUID().toString());
      // Only its owner can read a temporary file.
      Path temporaryFile = Files.createTempFile(stateFile.path().getParent(), "jvm", null);
      Files.writeString(temporaryFile, Json.toCompactJson(address));
      Files.move(temporaryFile, stateFile.path(), StandardCopyOption.ATOMIC_MOVE);
      while (stateFile.shouldKeepRunning(exitReason, idleSince, idleTimeout)) {
        RunConnection connection = acceptClient(listener, address);
        if (connection != null) {
          try (connection) {
            serveRequest(connection);
          }
          idleSince = Instant.now();
        }
      }
    }
  }

  /** Returns null after the poll interval, or if the peer does not have the secret. */
  private static @Nullable RunConnection acceptClient(ServerSocket listener, ServerAddress address)
      throws IOException {
    Socket socket;
    try {
      socket = listener.accept();
    } catch (SocketTimeoutException noClient) {
      return null;
    }
    try {
      RunConnection connection = new RunConnection(socket);
      connection.expectSecret(address.clientSecret(), SECRET_TIMEOUT);
      connection.sendSecret(address.serverSecret());
      return connection;
    } catch (IOException unauthenticated) {
      socket.close();
      return null;
    }
  }

  private void serveRequest(RunConnection connection)
      throws IOException, ReflectiveOperationException, InterruptedException {
    RunRequest request = Json.read(connection.readFrame().getText(), RunRequest.class);
    PartitionedClassPath classPath = PartitionedClassPath.parse(request.classPath());
    if (keptLibraries == null) {
      keptLibraries = new KeptLibraries(classPath.libraries());
      launchInputs = request.launchInputs();
    }
    exitReason =
        LaunchInputs.findChangedInput(launchInputs, request.launchInputs())
            .map(input -> input + " changed")
            .orElse(null);
    if (exitReason == null) {
      exitReason = findStaleClass(classPath);
    }
    if (exitReason == null) {
      ProjectClassLoader loader =
          new ProjectClassLoader(classPath.entries(), keptLibraries, applicationLoader);
      ForkRun run = new ForkRun(request, connection, loader);
      WarmJvmHooks.setCurrentRun(run);
      processState.switchToRun(request, connection, loader, listStokerJars(agentJar));
      if ((Boolean) callSpark("beginRun", request.runDirectory())) {
        connection.sendText(FrameType.RESPONSE, "");
        performRun(run, classPath);
        return;
      }
      exitReason = "this Spark version is not supported";
    }
    connection.sendText(FrameType.RESPONSE, exitReason);
  }

  private void performRun(ForkRun run, PartitionedClassPath classPath)
      throws IOException, ReflectiveOperationException, InterruptedException {
    run.runMainAndShutdownHooks();
    callSpark("endRun");
    run.sendFinalStatusAndAwaitClientExit();
    processState.restoreStandardStreams();
    exitReason = run.terminateThreadsAndFindLeak();
    if (exitReason == null) {
      exitReason = findStaleClass(classPath);
    }
    if (exitReason == null) {
      exitReason = (String) callSpark("findExitReason");
    }
  }

  /** The JVM resolves a name in the application class loader only once, and cannot unload it. */
  private @Nullable String findStaleClass(PartitionedClassPath classPath) throws IOException {
    Set<String> loadedClasses = new HashSet<>();
    for (Class<?> type : instrumentation.getInitiatedClasses(applicationLoader)) {
      if (type.getClassLoader() instanceof ProjectClassLoader) {
        return "a kept library loaded " + type.getTypeName() + " by name";
      }
      loadedClasses.add(type.getName().replace('.', '/'));
    }
    return classPath
        .findClassShadowedByProject(loadedClasses)
        .map(name -> name.replace('/', '.') + " needs the class loader of a kept library")
        .orElse(null);
  }

  private Object callSpark(String methodName, Object... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    return applicationLoader
        .loadClass("dev.stoker.spark.attach.WarmForkEntryPoint")
        .getMethod(methodName, types)
        .invoke(null, arguments);
  }
}
