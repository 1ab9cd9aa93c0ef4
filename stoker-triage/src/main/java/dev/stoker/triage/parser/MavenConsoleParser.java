package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.SignatureMatch;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the output of Maven with Surefire or Failsafe, and their {@code .txt} reports. */
final class MavenConsoleParser implements ConsoleParser {
  private static final List<String> LOG_LEVELS = List.of("[INFO]", "[ERROR]", "[WARNING]");
  private static final Pattern CLASS_NAME = Pattern.compile("[\\w$]+(?:\\.[\\w$]+){0,64}");
  private static final Pattern CLASS_TOTALS =
      Pattern.compile("Tests run: \\d+, .*Time elapsed: .*?(?: --? in (.+))?");
  private static final Pattern TEST_FAILED =
      Pattern.compile("(\\S.*?) (?:-- | )?Time elapsed: [^<]*<<< (?:ERROR|FAILURE)!");
  private static final Pattern METHOD_THEN_CLASS =
      Pattern.compile("([^(]+)\\(([\\w$]+\\.[\\w.$]+)\\)");
  private static final int MAX_UNFINISHED_CLASSES = 256;

  private enum Section {
    TESTS,
    RESULTS,
    FLAKES,
    BUILD_ERROR,
    CRASHED_TESTS
  }

  private final LogParseState state;

  /** The output matches of each class that started and did not finish. */
  private final Map<String, List<SignatureMatch>> outputByUnfinishedClass = new LinkedHashMap<>();

  /** Used to remove the failures of a test that passes on a rerun. */
  private final Map<String, List<ReportedFailure>> failuresByTestName = new HashMap<>();

  /** The invocation that the other fields describe. */
  private @Nullable BuildInvocation invocation;

  private List<SignatureMatch> lastClassOutput = List.of();
  private String lastClassName = "";

  /** The previous line's number if it was a stack frame, or else 0. */
  private int lastFrameLineNumber;

  private @Nullable ErrorTextParser errorParser;
  private Section section = Section.TESTS;

  MavenConsoleParser(LogParseState state) {
    this.state = state;
  }

  @Override
  public boolean parseLine(LogLine fullLine) {
    LogLine line = stripLogLevel(fullLine);
    boolean hasLogLevel = line != fullLine;
    String text = line.text();
    if (invocation != state.getInvocation()) {
      invocation = state.getInvocation();
      section = Section.TESTS;
      lastClassOutput = List.of();
      outputByUnfinishedClass.clear();
      failuresByTestName.clear();
    }
    if (!text.isEmpty() && line.isWithinParseLengthLimit() && parseStatusLine(line, hasLogLevel)) {
      return true;
    }
    if (section == Section.BUILD_ERROR || section == Section.CRASHED_TESTS) {
      boolean isErrorText =
          hasLogLevel || StackTraceSignatureSelector.findJavaFrameStartOffset(text) > 0;
      if (isErrorText) {
        parseBuildErrorLine(line);
      }
      return isErrorText;
    }
    if (section == Section.FLAKES && hasLogLevel) {
      failuresByTestName.getOrDefault(text, List.of()).forEach(state::removeFailure);
      failuresByTestName.remove(text);
    }
    if (errorParser != null && state.isActiveErrorParser(errorParser)) {
      if (!hasLogLevel && !detectStackTraceEnd(line)) {
        errorParser.parseJavaStackTraceLine(line);
        return true;
      }
      state.finishParsingCurrentFailure();
    }
    if (hasLogLevel && section == Section.TESTS && !text.isEmpty()) {
      state.matchSignaturesInOutputLine(line);
    }
    return hasLogLevel;
  }

  /**
   * Returns whether a blank line separates {@code line} from the last stack frame. In quiet mode,
   * nothing else separates a stack trace from the next class's output.
   */
  private boolean detectStackTraceEnd(LogLine line) {
    String text = line.text();
    boolean isFrame =
        StackTraceSignatureSelector.findJavaFrameStartOffset(text) > 0 || text.startsWith("\t...");
    boolean followsBlankLine = lastFrameLineNumber > 0 && line.number() > lastFrameLineNumber + 1;
    lastFrameLineNumber = isFrame ? line.number() : 0;
    return followsBlankLine
        && !isFrame
        && !text.startsWith("Caused by")
        && !text.startsWith("Driver stacktrace");
  }

  /** Returns the same instance if {@code line} has no log level. */
  private static LogLine stripLogLevel(LogLine line) {
    if (line.text().charAt(0) == '[') {
      for (String level : LOG_LEVELS) {
        if (line.text().startsWith(level)) {
          return line.dropPrefix(Math.min(line.text().length(), level.length() + 1));
        }
      }
    }
    return line;
  }

  private boolean parseStatusLine(LogLine line, boolean hasLogLevel) {
    String text = line.text();
    if (text.endsWith("!") && !text.startsWith("Tests run: ") && text.contains(" <<< ")) {
      return parseTestFailure(line);
    } else if (text.startsWith("Tests run: ")) {
      parseTestsRunSummaryLine(text);
    } else if (text.startsWith("Running ")
        && (hasLogLevel || state.getInvocation().tool == BuildTool.MAVEN)) {
      return parseClassStart(text.substring("Running ".length()));
    } else if (text.equals("Results :")) {
      state.finishParsingCurrentFailure(); // Surefire 2 prints this heading without a log level.
    } else if (!hasLogLevel) {
      return false;
    } else if (text.equals("Scanning for projects...")) {
      state.startInvocation(BuildTool.MAVEN);
    } else if (text.equals(" T E S T S")) {
      state.ensureActiveInvocation(BuildTool.MAVEN);
      state.incrementJvmIndex();
      state.drainOutputMatches();
      section = Section.TESTS;
    } else if (text.equals("Results:") || text.equals("Flakes:")) {
      state.finishParsingCurrentFailure();
      section = text.equals("Results:") ? Section.RESULTS : Section.FLAKES;
    } else if (text.equals("BUILD SUCCESS") || text.equals("BUILD FAILURE")) {
      state.recordInvocationResult(text.equals("BUILD SUCCESS"), line);
    } else if (text.startsWith("Failed to execute goal") || text.endsWith(" -> [Help 1]")) {
      recordGoalFailure(line);
    } else {
      return false;
    }
    return true;
  }

  private boolean parseClassStart(String className) {
    if (!CLASS_NAME.matcher(className).matches()) {
      return false;
    }
    state.ensureActiveInvocation(BuildTool.MAVEN);
    state.finishParsingCurrentFailure();
    saveUnfinishedClassOutput();
    state.getInvocation().runningTest = TestName.fromJvmClass(className);
    lastClassName = className;
    section = Section.TESTS;
    return true;
  }

  private void saveUnfinishedClassOutput() {
    TestName runningClass = state.getInvocation().runningTest;
    List<SignatureMatch> output = state.drainOutputMatches();
    if (runningClass != null && outputByUnfinishedClass.size() < MAX_UNFINISHED_CLASSES) {
      outputByUnfinishedClass.put(runningClass.displayName(), output);
    }
  }

  private void parseTestsRunSummaryLine(String text) {
    state.finishParsingCurrentFailure();
    Matcher classTotals = CLASS_TOTALS.matcher(text);
    if (!classTotals.matches()) {
      section = Section.TESTS; // The module's totals end the results section.
      return;
    }
    lastClassName = classTotals.group(1) == null ? lastClassName : classTotals.group(1);
    outputByUnfinishedClass.remove(lastClassName);
    lastClassOutput = state.drainOutputMatches();
    TestName runningClass = state.getInvocation().runningTest;
    if (runningClass != null && runningClass.displayName().equals(lastClassName)) {
      state.getInvocation().runningTest = null;
    }
  }

  private boolean parseTestFailure(LogLine line) {
    Matcher testFailed = TEST_FAILED.matcher(line.text());
    if (!testFailed.matches()) {
      return false;
    }
    state.ensureActiveInvocation(BuildTool.MAVEN);
    String name = testFailed.group(1).strip();
    errorParser = state.startParsingTestFailure(parseTestName(name), line);
    errorParser.failure.outputMatches = lastClassOutput;
    lastFrameLineNumber = 0;
    failuresByTestName.computeIfAbsent(name, unused -> new ArrayList<>()).add(errorParser.failure);
    return true;
  }

  /** Surefire versions print {@code a.B.method}, {@code method(a.B)} or only {@code method}. */
  private TestName parseTestName(String name) {
    if (name.equals(lastClassName)) {
      return TestName.fromJvmClass(name);
    }
    int parametersStart = name.indexOf('(') < 0 ? name.length() : name.indexOf('(');
    int dotIndex = name.lastIndexOf('.', parametersStart);
    if (dotIndex > 0) {
      return TestName.fromJvmMethod(name.substring(0, dotIndex), name.substring(dotIndex + 1));
    }
    Matcher methodThenClass = METHOD_THEN_CLASS.matcher(name);
    return methodThenClass.matches()
        ? TestName.fromJvmMethod(methodThenClass.group(2), methodThenClass.group(1))
        : TestName.fromJvmMethod(lastClassName, name);
  }

  private void recordGoalFailure(LogLine line) {
    if (state.getInvocation().tool == BuildTool.UNKNOWN) {
      state.getInvocation().tool = BuildTool.MAVEN;
    }
    state.recordInvocationResult(false, line);
    section = Section.BUILD_ERROR;
    errorParser = state.startParsingBuildFailure(line);
    parseBuildErrorLine(line);
  }

  private void parseBuildErrorLine(LogLine line) {
    String text = line.text();
    if (text.contains("The forked VM terminated") || text.contains("error in the forked process")) {
      recordForkCrash(line);
    } else if (text.equals("Crashed tests:")) {
      section = Section.CRASHED_TESTS;
      return;
    } else if (section == Section.CRASHED_TESTS
        && errorParser != null
        && line.isWithinParseLengthLimit()
        && CLASS_NAME.matcher(text).matches()) {
      attributeCrashToClass(errorParser.failure, text);
    }
    section = Section.BUILD_ERROR;
    if (errorParser != null && state.isActiveErrorParser(errorParser)) {
      errorParser.parseJavaStackTraceLine(line);
    }
  }

  private void recordForkCrash(LogLine line) {
    if (state.getInvocation().runningTest != null) {
      saveUnfinishedClassOutput();
      state.getInvocation().runningTest = null;
    }
    state.incrementJvmIndex();
    errorParser = state.startParsingTestFailure(null, line);
    if (outputByUnfinishedClass.size() == 1) {
      attributeCrashToClass(
          errorParser.failure, outputByUnfinishedClass.keySet().iterator().next());
    } else if (outputByUnfinishedClass.isEmpty()) {
      errorParser.failure.outputMatches = state.peekOutputMatches();
    }
  }

  private void attributeCrashToClass(ReportedFailure crash, String className) {
    crash.test = TestName.fromJvmClass(className);
    crash.outputMatches = outputByUnfinishedClass.getOrDefault(className, List.of());
  }
}
