package dev.stoker.spark.warm;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.bridge.ScopeListener;
import dev.stoker.bridge.Scopes;
import dev.stoker.spark.compat.LoggingAccessor;
import dev.stoker.spark.run.StokerRuntime;
import java.io.OutputStream;
import java.io.PrintStream;
import org.apache.logging.log4j.core.LoggerContext;

/**
 * Scala's console and Log4j keep the standard streams that they find on first use, which is after a
 * runner has replaced them to capture output. This repeats that first use for each run.
 */
public final class StandardStreamRebinder implements ScopeListener {
  private static final class SwitchableStream extends OutputStream {
    volatile PrintStream target;

    SwitchableStream(PrintStream target) {
      this.target = target;
    }

    @Override
    public void write(int value) {
      target.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      target.write(bytes, offset, length);
    }

    @Override
    public void flush() {
      target.flush();
    }
  }

  private final SwitchableStream consoleOut = new SwitchableStream(System.out);
  private final SwitchableStream consoleErr = new SwitchableStream(System.err);
  private int runCount;
  private boolean awaitsFirstUse;

  private StandardStreamRebinder() {}

  /** Call while the standard streams are the run's own, before its main method. */
  public static void beginRun() {
    getInstance().bindToNewRun();
  }

  /** A runner may construct a suite, and the suite a session, before any scope opens. */
  @Hook(type = "org.apache.spark.SparkConf", before = "<init>")
  static void rebindBeforeSparkStarts(Call call) {
    getInstance().rebindOnce();
  }

  @Override
  public void opened(Scope scope) {
    rebindOnce();
  }

  @Override
  public void closed(Scope scope) {}

  private synchronized void bindToNewRun() {
    consoleOut.target = System.out;
    consoleErr.target = System.err;
    awaitsFirstUse = true;
    if (runCount++ == 0) {
      Scopes.addListener(this);
      System.setOut(new PrintStream(consoleOut, true));
      System.setErr(new PrintStream(consoleErr, true));
      scala.Console.flush();
      System.setOut(consoleOut.target);
      System.setErr(consoleErr.target);
    }
  }

  private synchronized void rebindOnce() {
    if (!awaitsFirstUse) {
      return;
    }
    awaitsFirstUse = false;
    consoleOut.target = System.out;
    consoleErr.target = System.err;
    if (runCount > 1 && LoggingAccessor.usesLog4j2()) {
      LoggingAccessor.markUninitialized();
      // Spark sets a location if it finds no configuration, and the project may now have one.
      LoggerContext.getContext(false).setConfigLocation(null);
    }
  }

  private static StandardStreamRebinder getInstance() {
    return StokerRuntime.getJvmState()
        .get(StandardStreamRebinder.class, StandardStreamRebinder::new);
  }
}
