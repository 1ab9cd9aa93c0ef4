package dev.stoker.triage.parser;

import dev.stoker.triage.input.InputLimits;
import dev.stoker.triage.input.InputRejectedException;
import dev.stoker.triage.input.LineSplitter;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Parses console output as it is written. Output after an exceeded limit is discarded. */
public final class ConsoleLogParsingStream extends OutputStream {
  private static final Pattern CI_JOB_FAILED =
      Pattern.compile(
          "(?:Error: )?Process completed with exit code [1-9]|ERROR: Job failed|ERROR: script returned exit code|Finished: (?:FAILURE|ABORTED)|(?:Error: )?The operation was canceled");
  private static final String CRASH_REPORT_BODY_START = "---------------  S U M M A R Y";

  private final LogParseState state;
  private final ConsoleParser[] parsers;
  private final LineSplitter splitter;
  private final Consumer<InputRejectedException> onRejection;

  private boolean isInCrashReportBody;
  private boolean isRejected;
  private boolean isClosed;

  /**
   * @param invocations receives each invocation that can produce findings
   */
  public ConsoleLogParsingStream(
      String source,
      List<BuildInvocation> invocations,
      InputLimits limits,
      Consumer<InputRejectedException> onRejection) {
    this.onRejection = onRejection;
    state = new LogParseState(invocations, limits);
    parsers =
        new ConsoleParser[] {
          new PytestConsoleParser(state),
          new ScalaTestConsoleParser(state),
          new MavenConsoleParser(state),
          new GradleConsoleParser(state)
        };
    splitter = new LineSplitter(source, 1, this::processLine);
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) {
    if (!isClosed && !isRejected) {
      runCatchingInputRejection(() -> splitter.write(bytes, offset, count));
    }
  }

  public synchronized boolean isRejected() {
    return isRejected;
  }

  /** Closes the sink after a read error that the caller reports. No effect if already closed. */
  public synchronized void abort() {
    isRejected = true;
    close();
  }

  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    runCatchingInputRejection(splitter::flush);
    // The result can be in the unread part, so its absence is not a finding.
    state.getInvocation().expectsResult &= !isRejected;

    runCatchingInputRejection(state::finishParsingCurrentFailure);
    runCatchingInputRejection(state::endInvocation);
  }

  private void runCatchingInputRejection(Runnable action) {
    try {
      action.run();
    } catch (InputRejectedException rejection) {
      if (!isRejected) {
        onRejection.accept(rejection);
      }
      isRejected = true;
    }
  }

  private void processLine(LogLine line) {
    dispatchLineToParsers(line);
    state.getInvocation().lastLine = line;
  }

  private void dispatchLineToParsers(LogLine line) {
    String text = line.text();
    // Skip the body of an hs_err file, which lists exceptions that were handled before the crash.
    if (isInCrashReportBody || text.startsWith(CRASH_REPORT_BODY_START)) {
      isInCrashReportBody = !text.equals("END.");
      return;
    }
    // The character checks avoid running the regular expression on most lines.
    if ("EPFT".indexOf(text.charAt(0)) >= 0
        && !text.startsWith("E ")
        && CI_JOB_FAILED.matcher(text).lookingAt()) {
      state.finishParsingCurrentFailure();
      state.recordCiFailure(line);
    } else if (text.equals("Job succeeded") || text.equals("Finished: SUCCESS")) {
      state.recordInvocationResult(true, line);
    } else {
      for (ConsoleParser parser : parsers) {
        if (parser.parseLine(line)) {
          return;
        }
      }
    }
    state.matchSignaturesInOutputLine(line);
  }
}
