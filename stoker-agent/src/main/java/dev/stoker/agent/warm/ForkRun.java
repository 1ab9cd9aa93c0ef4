package dev.stoker.agent.warm;

import dev.stoker.agent.warm.RunConnection.FrameType;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.Processes;
import dev.stoker.core.RunDirectory;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a fork's main class in a warm JVM, from its start to what would be the JVM's exit. */
final class ForkRun {
  private static final long POLL_INTERVAL_MILLIS = 100;
  private static final long CLIENT_EXIT_POLL_MILLIS = 5;
  private static final long THREAD_EXIT_TIMEOUT_MILLIS = 2000;
  private static final long SHUTDOWN_TIMEOUT_SECONDS = 10;
  private static final int INTERRUPTED_STATUS = 130;

  final ProjectClassLoader loader;
  final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();
  final Deque<File> filesToDelete = new ConcurrentLinkedDeque<>();

  /** Each terminates one of the run's thread pools or timers. */
  final Queue<Runnable> threadTerminators = new ConcurrentLinkedQueue<>();

  /** A method that the run called, whose effect lasts as long as the JVM. */
  volatile @Nullable String irreversibleCall;

  private final RunRequest request;
  private final RunConnection connection;
  private final Thread mainThread = new Thread(null, this::invokeMain, "main", 0, false);

  /** Null until the runner has called {@code System.exit}. */
  private volatile @Nullable Integer runnerStatus;

  ForkRun(RunRequest request, RunConnection connection, ProjectClassLoader loader) {
    this.request = request;
    this.connection = connection;
    this.loader = loader;
  }

  /** Exits the JVM if the fork is killed meanwhile. */
  void runMainAndShutdownHooks() throws InterruptedException {
    mainThread.setContextClassLoader(loader);
    mainThread.start();
    awaitOrExitWithClient(mainThread);
    List<Thread> hooks = new ArrayList<>(shutdownHooks);
    hooks.removeIf(hook -> !Runtime.getRuntime().removeShutdownHook(hook));
    hooks.forEach(Thread::start);
    for (Thread hook : hooks) {
      awaitOrExitWithClient(hook);
    }
    while (!filesToDelete.isEmpty()) {
      filesToDelete.removeLast().delete();
    }
  }

  /**
   * Handles {@code System.exit} and {@code Runtime.halt}. A runner exits as the last statement of
   * its main method, so that call can return. Any other call ends this JVM, as it would the fork.
   *
   * @return whether the JVM stays
   */
  boolean interceptExit(int status, Class<?> caller) {
    String runnerPackage = request.mainClass().substring(0, request.mainClass().lastIndexOf('.'));
    if (Thread.currentThread() == mainThread
        && caller.getPackageName().equals(runnerPackage)
        && !Scopes.isAnyRunning()) {
      runnerStatus = Objects.requireNonNullElse(runnerStatus, status);
      connection.interruptStandardInputAtEof();
      return true;
    }
    filesToDelete.forEach(File::deleteOnExit);
    sendStatus(FrameType.EXIT_STATUS, Objects.requireNonNullElse(runnerStatus, status));
    return false;
  }

  void sendFinalStatusAndAwaitClientExit() throws IOException, InterruptedException {
    Files.writeString(
        new RunDirectory(Path.of(request.runDirectory()))
            .getKeepAliveMarker(ProcessHandle.current().pid()),
        "");
    sendStatus(FrameType.FINAL_STATUS, Objects.requireNonNullElse(runnerStatus, 0));
    // Closing a socket with unread input discards the output that the client has yet to read.
    while (isClientRunning()) {
      Thread.sleep(CLIENT_EXIT_POLL_MILLIS);
    }
    connection.close();
  }

  /** Returns what of this run could affect a later one, or null if nothing can. */
  @Nullable String terminateThreadsAndFindLeak() throws InterruptedException {
    threadTerminators.forEach(Runnable::run);
    findThreadsRunningOwnCode().forEach(Thread::interrupt);
    long deadline = System.currentTimeMillis() + THREAD_EXIT_TIMEOUT_MILLIS;
    for (List<Thread> threads = findThreadsRunningOwnCode();
        !threads.isEmpty();
        threads = findThreadsRunningOwnCode()) {
      if (System.currentTimeMillis() > deadline) {
        return "the last run left the thread \"" + threads.get(0).getName() + "\" running";
      }
      threads.get(0).join(POLL_INTERVAL_MILLIS);
    }
    if (irreversibleCall != null) {
      return "the last run called " + irreversibleCall;
    }
    return loader
        .findLoadedServiceProvider()
        .map(name -> "the last run loaded the service provider " + name)
        .orElse(null);
  }

  /** Also finds a streaming query, which can outlive its context. */
  private static List<Thread> findThreadsRunningOwnCode() {
    List<Thread> threads = new ArrayList<>();
    Thread.getAllStackTraces()
        .forEach(
            (thread, frames) -> {
              // A JDK class has a module, and a kept library's class a named loader.
              if (thread.getClass().getSimpleName().equals("QueryExecutionThread")
                  || Stream.of(frames)
                      .anyMatch(
                          frame ->
                              frame.getModuleName() == null
                                  && frame.getClassLoaderName() == null
                                  && !frame.getClassName().startsWith("dev.stoker.bridge."))) {
                threads.add(thread);
              }
            });
    return threads;
  }

  private void invokeMain() {
    try {
      Method main = loader.loadClass(request.mainClass()).getMethod("main", String[].class);
      main.invoke(null, (Object) request.arguments().toArray(String[]::new));
    } catch (ReflectiveOperationException | LinkageError error) {
      Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
      Objects.requireNonNull(mainThread.getUncaughtExceptionHandler())
          .uncaughtException(mainThread, cause);
      System.exit(1);
    }
  }

  private void awaitOrExitWithClient(Thread thread) throws InterruptedException {
    for (thread.join(POLL_INTERVAL_MILLIS); thread.isAlive(); thread.join(POLL_INTERVAL_MILLIS)) {
      try {
        if (!isClientRunning()) {
          CompletableFuture.delayedExecutor(
                  SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS, Runnable::run)
              .execute(() -> Runtime.getRuntime().halt(INTERRUPTED_STATUS));
          System.exit(INTERRUPTED_STATUS);
        }
      } catch (OutOfMemoryError causedByTest) {
        // The next poll tries again.
      }
    }
  }

  private boolean isClientRunning() {
    return ProcessHandle.of(request.clientPid()).filter(Processes::isRunning).isPresent();
  }

  private void sendStatus(FrameType type, int status) {
    try {
      connection.sendText(type, String.valueOf(status));
    } catch (IOException clientExited) {
      // Nothing waits for the status.
    }
  }
}
