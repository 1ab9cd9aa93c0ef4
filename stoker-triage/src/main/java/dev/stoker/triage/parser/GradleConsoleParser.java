package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses Gradle's output. By default it has an error's type and location, but not its message. */
final class GradleConsoleParser implements ConsoleParser {
  private static final List<String> TEST_EVENT_TYPES =
      List.of("FAILED", "PASSED", "SKIPPED", "STARTED");
  private static final Pattern TEST_EVENT =
      Pattern.compile(
          "(?:Gradle Test Run \\S+ > )?(?:Gradle Test Executor \\d+ > )?([^\\s>][^>]*?) > (?:.* > )?(.+) ([A-Z]+)");
  private static final Pattern SHORT_EXCEPTION_FORMAT =
      Pattern.compile(" *(?:Caused by: )?[\\w.$]+ at [\\w$-]+\\.\\w+:-?\\d+");

  private final LogParseState state;
  private @Nullable ErrorTextParser errorParser;
  private boolean isInBuildError;

  /** The indent of the innermost cause of the build error so far. */
  private int causeIndent;

  private String currentTask = "";

  GradleConsoleParser(LogParseState state) {
    this.state = state;
  }

  @Override
  public boolean parseLine(LogLine line) {
    String text = line.text();
    if (line.isWithinParseLengthLimit() && (parseTestEvent(line) || parseStatusLine(line))) {
      return true;
    }
    if (errorParser == null || !state.isActiveErrorParser(errorParser)) {
      return false;
    }
    if (isInBuildError) {
      parseBuildErrorLine(errorParser, line);
      return true;
    }
    if (text.charAt(0) > ' ') {
      state.finishParsingCurrentFailure();
      return false;
    }
    if (errorParser.failure.errorLine == null && line.isWithinParseLengthLimit()) {
      errorParser.failure.lacksDetails = SHORT_EXCEPTION_FORMAT.matcher(text).matches();
    }
    errorParser.parseJavaStackTraceLine(line);
    return true;
  }

  private boolean parseTestEvent(LogLine line) {
    String text = line.text();
    Matcher event =
        text.endsWith("ED") && TEST_EVENT_TYPES.contains(text.substring(text.lastIndexOf(' ') + 1))
            ? TEST_EVENT.matcher(text)
            : null;
    if (event == null || !event.matches()) {
      return false;
    }
    state.ensureActiveInvocation(BuildTool.GRADLE);
    state.finishParsingCurrentFailure();
    isInBuildError = false;
    boolean isClassLevel = TestName.isClassLevelPlaceholder(event.group(2));
    TestName test = TestName.fromJvmMethod(event.group(1), isClassLevel ? "" : event.group(2));
    state.getInvocation().runningTest = event.group(3).equals("STARTED") ? test : null;
    if (event.group(3).equals("FAILED")) {
      errorParser = state.startParsingTestFailure(test, line);
      state.moveOutputMatchesToFailure(errorParser.failure);
    } else {
      state.drainOutputMatches();
    }
    return true;
  }

  private boolean parseStatusLine(LogLine line) {
    String text = line.text();
    if (text.startsWith("> Task :")) {
      state.ensureActiveInvocation(BuildTool.GRADLE);
      state.finishParsingCurrentFailure();
      state.getInvocation().expectsResult = true;
      String task = text.endsWith(" FAILED") ? text.substring(0, text.lastIndexOf(' ')) : text;
      if (!task.equals(currentTask)) {
        currentTask = task;
        state.incrementJvmIndex();
      }
    } else if (text.equals("* What went wrong:")) {
      // This block is on standard error, so it can follow the result on standard output.
      if (state.getInvocation().result != BuildInvocation.Result.FAILED) {
        state.ensureActiveInvocation(BuildTool.GRADLE);
      }
      state.incrementJvmIndex();
      errorParser = state.startParsingBuildFailure(line);
      isInBuildError = true;
      causeIndent = -1;
    } else if (text.startsWith("BUILD SUCCESSFUL") || text.startsWith("BUILD FAILED")) {
      state.recordInvocationResult(text.startsWith("BUILD SUCCESSFUL"), line);
    } else {
      return false;
    }
    return true;
  }

  /**
   * The error includes the {@code Try:} block and the output of {@code --stacktrace}. If it names a
   * test executor, it is a failure in the test JVM instead of in Gradle.
   */
  private void parseBuildErrorLine(ErrorTextParser parser, LogLine line) {
    if (line.text().contains("Gradle Test Executor") && parser.isBuildStep()) {
      state.finishParsingCurrentFailure();
      state.removeFailure(parser.failure);
      errorParser = state.startParsingTestFailure(state.getInvocation().runningTest, line);
      errorParser.failure.outputMatches = state.peekOutputMatches();
      errorParser.parseJavaStackTraceLine(line);
    } else {
      parser.parseJavaStackTraceLine(line);
      recordCauseIfInnermost(parser.failure, line);
    }
  }

  /** Gradle indents each cause further. The advice under {@code Try:} has the same prefix. */
  private void recordCauseIfInnermost(ReportedFailure failure, LogLine line) {
    int indent = StackTraceSignatureSelector.measureIndent(line.text());
    if (line.text().equals("* Try:")) {
      causeIndent = Integer.MAX_VALUE;
    } else if (indent > causeIndent && line.text().startsWith("> ", indent)) {
      causeIndent = indent;
      failure.causeLine = line.dropPrefix(indent + 2).toExcerpt();
    }
  }
}
