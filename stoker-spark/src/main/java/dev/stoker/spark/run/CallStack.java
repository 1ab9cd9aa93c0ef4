package dev.stoker.spark.run;

import dev.stoker.core.Location;
import dev.stoker.spark.compat.MemoCache;
import java.lang.StackWalker.StackFrame;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A snapshot of the current thread's stack, from the current call up to the user's code. */
public final class CallStack {
  private enum CodeOrigin {
    PLATFORM,
    SPARK,
    /** Spark's libraries and Stoker's guards, which release their own caches. */
    SPARK_LIBRARY,
    PY4J,
    DEPENDENCY,
    PROJECT
  }

  /** The latest Python line of any thread. It is null in a JVM that Python does not drive. */
  private static final class LatestPythonLine {
    volatile @Nullable Location location;
  }

  private static final Pattern PLATFORM_CLASS_NAME =
      Pattern.compile(
          "(java|jdk|sun|scala|sbt|kotlin|junit|munit|worker"
              + "|org\\.(junit|testng|scalatest|specs2|gradle|sparkproject)"
              + "|org\\.apache\\.(maven|hadoop))\\..*");
  private static final Pattern LIBRARY_CLASS_NAME =
      Pattern.compile(
          "(org\\.apache\\.(spark\\.(ml|mllib|graphx|streaming|sql\\.delta)|iceberg)|io\\.delta"
              + "|dev\\.stoker\\.(compare|spark\\.(plan|broadcast|checkpoint)))\\..*");
  private static final Pattern INITIALIZER_METHOD_NAME =
      Pattern.compile("<clinit>|.*\\$lzy(compute|INIT).*");

  @MemoCache
  private static final ClassValue<CodeOrigin> ORIGIN_BY_CLASS =
      new ClassValue<>() {
        @Override
        protected CodeOrigin computeValue(Class<?> type) {
          return classifyOrigin(type);
        }
      };

  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final ThreadLocal<Location> PYTHON_LINE = new ThreadLocal<>();

  private final List<StackFrame> calleeFrames = new ArrayList<>();
  private @Nullable StackFrame userFrame;
  private boolean isInInitializer;

  public CallStack() {
    WALKER.walk(frames -> recordUserAndCalleeFrames(frames.iterator()));
  }

  /** Sets the Python line that this thread's later calls are attributed to. */
  public static void setPythonLine(Location line) {
    PYTHON_LINE.set(line);
    getLatestPythonLine().location = line;
  }

  public @Nullable UserCallSite findUserCallSite() {
    Location lastPythonLine = getLatestPythonLine().location;
    if (userFrame != null && lastPythonLine == null) {
      return SourceLocator.getInstance().locateFrame(userFrame);
    }
    Location line = PYTHON_LINE.get() == null ? lastPythonLine : PYTHON_LINE.get();
    return line == null ? null : SourceLocator.getInstance().locatePythonLine(line);
  }

  /**
   * Whether the call is in a static initializer or a lazy value, whose result later tests share.
   */
  public boolean isInInitializer() {
    return isInInitializer;
  }

  /** Whether one of Spark's libraries made the call. */
  public boolean isCalledBySparkLibrary() {
    return countCalleeFrames(CodeOrigin.SPARK_LIBRARY) > 0;
  }

  /**
   * Whether a SQL operator or the SQL cache made the call. They release the RDDs that they persist,
   * as the pandas API's default index does.
   */
  public boolean isCalledBySqlOperator() {
    return containsMethod("buildBuffers") || containsMethod("doExecute");
  }

  /** Whether user code called the Spark method directly, not through another Spark method. */
  public boolean isCalledDirectlyByUser() {
    return countCalleeFrames(CodeOrigin.SPARK) <= 1 && !isCalledBySparkLibrary();
  }

  public boolean containsMethod(String methodName) {
    return calleeFrames.stream().anyMatch(frame -> frame.getMethodName().equals(methodName));
  }

  private long countCalleeFrames(CodeOrigin origin) {
    return calleeFrames.stream()
        .filter(frame -> ORIGIN_BY_CLASS.get(frame.getDeclaringClass()) == origin)
        .count();
  }

  /** Prefers a frame of the project to one of a dependency, since the user can edit the project. */
  private boolean recordUserAndCalleeFrames(Iterator<StackFrame> frames) {
    boolean hasProjectFrame = false;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      CodeOrigin origin = ORIGIN_BY_CLASS.get(frame.getDeclaringClass());
      if (origin == CodeOrigin.PY4J) {
        break;
      } else if (origin == CodeOrigin.PROJECT || origin == CodeOrigin.DEPENDENCY) {
        isInInitializer |= INITIALIZER_METHOD_NAME.matcher(frame.getMethodName()).matches();
        if (userFrame == null || (origin == CodeOrigin.PROJECT && !hasProjectFrame)) {
          userFrame = frame;
        }
        hasProjectFrame |= origin == CodeOrigin.PROJECT;
      } else if (userFrame == null) {
        calleeFrames.add(frame);
      }
    }
    return hasProjectFrame;
  }

  private static LatestPythonLine getLatestPythonLine() {
    return StokerRuntime.getJvmState().get(LatestPythonLine.class, LatestPythonLine::new);
  }

  private static CodeOrigin classifyOrigin(Class<?> type) {
    String name = type.getName();
    Path codeSource = SourceLocator.findCodeSource(type);
    boolean isStokerJar = Objects.equals(codeSource, SourceLocator.findCodeSource(CallStack.class));
    if (!isStokerJar && codeSource != null && Files.isDirectory(codeSource)) {
      return CodeOrigin.PROJECT;
    } else if (LIBRARY_CLASS_NAME.matcher(name).matches()) {
      return CodeOrigin.SPARK_LIBRARY;
    } else if (name.startsWith("org.apache.spark.")) {
      return CodeOrigin.SPARK;
    } else if (name.startsWith("py4j.")) {
      return CodeOrigin.PY4J;
    }
    boolean isStokerClass = name.startsWith("dev.stoker.");
    return isStokerClass || codeSource == null || PLATFORM_CLASS_NAME.matcher(name).matches()
        ? CodeOrigin.PLATFORM
        : CodeOrigin.DEPENDENCY;
  }
}
