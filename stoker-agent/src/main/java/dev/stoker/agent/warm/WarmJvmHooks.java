package dev.stoker.agent.warm;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import java.io.IOException;
import java.lang.StackWalker.StackFrame;
import java.util.Optional;
import java.util.Timer;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Confines what a run does through the JDK to that run. Only a warm JVM applies these hooks. */
final class WarmJvmHooks {
  /** The classes between a caller and a patched method. */
  private static final Pattern INTERMEDIATE_CLASS =
      Pattern.compile(
          "dev\\.stoker\\.(agent\\.(weave\\..*|warm\\.WarmJvmHooks)|bridge\\..*)|scala\\.sys\\..*"
              + "|java\\.(lang\\.(Runtime|System)|io\\.File|net\\.URL|security\\.Security|util\\.Timer"
              + "|util\\.concurrent\\.(Executors|(Scheduled)?ThreadPoolExecutor))");

  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /**
   * It stays set between runs, so that the application class loader never defines a run's class.
   */
  private static volatile @Nullable ForkRun currentRun;

  private WarmJvmHooks() {}

  static void setCurrentRun(ForkRun run) throws IOException {
    ForkRun previous = currentRun;
    currentRun = run;
    if (previous != null) {
      previous.loader.close();
    }
  }

  /** On stock, a library finds the project's classes in its own class loader. */
  @Hook(type = "jdk.internal.loader.BuiltinClassLoader", before = "findClassOnClassPathOrNull")
  static void delegateToProjectLoader(Call call) {
    ForkRun run = currentRun;
    String name = call.getArgument(0);
    try {
      if (run != null && call.getTarget() == run.loader.getParent() && run.loader.ownsClass(name)) {
        call.setResult(run.loader.loadClass(name));
      }
    } catch (ClassNotFoundException absent) {
      call.setResult(null);
    } catch (LinkageError error) {
      call.setError(error);
    }
  }

  @Hook(
      type = "java.lang.Runtime",
      before = {"exit", "halt"})
  static void interceptExit(Call call) {
    ForkRun run = currentRun;
    if (run != null && run.interceptExit(call.getArgument(0), findCaller())) {
      call.setResult(null);
    }
  }

  @Hook(type = "java.lang.Runtime", after = "addShutdownHook")
  static void recordShutdownHook(Call call) {
    findCallingRun().ifPresent(run -> run.shutdownHooks.add(call.getArgument(0)));
  }

  @Hook(type = "java.io.File", before = "deleteOnExit")
  static void recordFileToDelete(Call call) {
    findCallingRun()
        .ifPresent(
            run -> {
              run.filesToDelete.add(call.getTarget());
              // This JVM's exit could otherwise delete another file of that name, long after the
              // run.
              call.setResult(null);
            });
  }

  @Hook(type = "java.util.concurrent.ThreadPoolExecutor", after = "<init>")
  static void recordThreadPool(Call call) {
    findCallingRun()
        .ifPresent(
            run -> run.threadTerminators.add(call.<ThreadPoolExecutor>getTarget()::shutdownNow));
  }

  @Hook(type = "java.util.Timer", after = "<init>")
  static void recordTimer(Call call) {
    findCallingRun().ifPresent(run -> run.threadTerminators.add(call.<Timer>getTarget()::cancel));
  }

  /** Without an explicit environment, a child process inherits the one that this JVM started in. */
  @Hook(type = "java.lang.ProcessBuilder", before = "start", descriptor = "\\(\\[.*")
  static void passRunEnvironment(Call call) {
    var unused = call.<ProcessBuilder>getTarget().environment();
  }

  /** The JVM binds a native library to one class loader. */
  @Hook(
      type = "java.lang.Runtime",
      before = {"load0", "loadLibrary0"})
  static void recordNativeLibrary(Call call) {
    recordIrreversibleCall("System.loadLibrary");
  }

  @Hook(type = "java.net.URL", before = "setURLStreamHandlerFactory")
  static void recordUrlHandler(Call call) {
    recordIrreversibleCall("URL.setURLStreamHandlerFactory");
  }

  @Hook(
      type = "java.security.Security",
      before = {"insertProviderAt", "removeProvider", "setProperty"})
  static void recordSecurityChange(Call call) {
    recordIrreversibleCall("a method of java.security.Security");
  }

  /** Mockito attaches an agent, and changes the classes that it mocks. */
  @Hook(type = "sun.instrument.InstrumentationImpl", before = "loadClassAndCallAgentmain")
  static void recordAttachedAgent(Call call) {
    ForkRun run = currentRun;
    if (run != null) {
      run.irreversibleCall = "VirtualMachine.loadAgent";
    }
  }

  private static void recordIrreversibleCall(String method) {
    findCallingRun().ifPresent(run -> run.irreversibleCall = method);
  }

  /**
   * Empty if a kept library or the JDK made the call, since the result may then be in a static
   * field.
   */
  private static Optional<ForkRun> findCallingRun() {
    return ProjectClassLoader.isOrDescendsFromProjectLoader(findCaller().getClassLoader())
        ? Optional.ofNullable(currentRun)
        : Optional.empty();
  }

  private static Class<?> findCaller() {
    return WALKER.walk(
        frames ->
            frames
                .filter(frame -> !INTERMEDIATE_CLASS.matcher(frame.getClassName()).matches())
                .<Class<?>>map(StackFrame::getDeclaringClass)
                .findFirst()
                .orElse(Object.class));
  }
}
