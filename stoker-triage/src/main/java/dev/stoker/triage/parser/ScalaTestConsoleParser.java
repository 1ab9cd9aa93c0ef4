package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses sbt's output, and the output of ScalaTest's reporter under sbt or Maven. */
final class ScalaTestConsoleParser implements ConsoleParser {
  private static final List<String> SBT_LOG_LEVELS =
      List.of("[info]", "[error]", "[warn]", "[success]");
  private static final String FAILED_MARKER = " *** FAILED ***";
  private static final String ABORTED_MARKER = " *** ABORTED ***";
  private static final Pattern SUITE_HEADING = Pattern.compile("[A-Z][\\w$]*:");
  private static final Pattern ERROR_END =
      Pattern.compile("(?:^ *\\.\\.\\.|\\.(?:scala|java):\\d+\\))$");
  private static final Pattern JUNIT_TEST_FAILED =
      Pattern.compile("Test ([\\w.$]+)\\.([^.\\s]+) failed: (.*)");

  /** Reporter lines have no log level under Maven, so this punctuation identifies test output. */
  private static final Pattern TEST_OUTPUT_PUNCTUATION =
      Pattern.compile(": |[/|=\\[\\t]|^\\+-|[.:]$");

  private static final int MAX_HEADING_INDENT = 32;

  private final LogParseState state;

  /** The enclosing {@code describe} or subject headings, which prefix a test's name, by indent. */
  private final NavigableMap<Integer, String> headings = new TreeMap<>();

  /** Lines that are headings if a test follows them, and error text otherwise, by indent. */
  private final NavigableMap<Integer, String> candidateHeadings = new TreeMap<>();

  private @Nullable ErrorTextParser reporterErrorParser;
  private @Nullable ErrorTextParser sbtErrorParser;

  /** The invocation in which the reporter prints without sbt's log levels, as under Maven. */
  private @Nullable BuildInvocation unprefixedInvocation;

  private String suiteName = "";
  private boolean hasSeenTestOutput;

  ScalaTestConsoleParser(LogParseState state) {
    this.state = state;
  }

  @Override
  public boolean parseLine(LogLine line) {
    String text = line.text();
    if (text.charAt(0) == '[') {
      for (String level : SBT_LOG_LEVELS) {
        if (text.startsWith(level)) {
          parseSbtLine(level, line.dropPrefix(Math.min(text.length(), level.length() + 1)));
          return true;
        }
      }
      // Maven's banner for the next plugin ends the reporter's output.
      unprefixedInvocation = text.startsWith("[INFO] --") ? null : unprefixedInvocation;
      return false;
    }
    if (text.startsWith("Run starting. Expected test count")) {
      state.ensureActiveInvocation(BuildTool.UNKNOWN);
      unprefixedInvocation = state.getInvocation();
      return true;
    }
    return isOutputWithoutLogLevelPrefix() && parseReporterLine(line, BuildTool.UNKNOWN);
  }

  private boolean isOutputWithoutLogLevelPrefix() {
    return unprefixedInvocation == state.getInvocation();
  }

  private void parseSbtLine(String level, LogLine line) {
    String text = line.text();
    if (text.isEmpty()) {
      return;
    }
    if (text.startsWith("welcome to sbt")) {
      state.startInvocation(BuildTool.SBT);
      state.getInvocation().expectsResult = false; // Some sbt commands print no result.
    } else if (text.startsWith("Total time: ") || text.startsWith("elapsed time: ")) {
      state.recordInvocationResult(level.equals("[success]"), line);
    } else if (level.equals("[error]")) {
      parseSbtErrorLine(line);
    } else if (!level.equals("[info]") || !parseReporterLine(line, BuildTool.SBT)) {
      state.matchSignaturesInOutputLine(line);
    }
  }

  private void parseSbtErrorLine(LogLine line) {
    Matcher junitFailure =
        JUNIT_TEST_FAILED.matcher(line.isWithinParseLengthLimit() ? line.text() : "");
    if (junitFailure.matches()) {
      state.ensureActiveInvocation(BuildTool.SBT);
      sbtErrorParser =
          openFailureWithSharedOutput(
              TestName.fromJvmMethod(junitFailure.group(1), junitFailure.group(2)), line);
      sbtErrorParser.parseJavaStackTraceLine(line.dropPrefix(junitFailure.start(3)));
      return;
    }
    if (line.text().startsWith("Uncaught exception when running ")
        && line.isWithinParseLengthLimit()) {
      sbtErrorParser =
          openFailureWithSharedOutput(TestName.fromJvmClass(line.text().split("[ :]")[4]), line);
    } else if (line.text().contains("failed with exit code")) {
      state.incrementJvmIndex();
      sbtErrorParser = openFailureWithSharedOutput(state.getInvocation().runningTest, line);
    } else if (sbtErrorParser == null || !state.isActiveErrorParser(sbtErrorParser)) {
      state.ensureActiveInvocation(BuildTool.SBT);
      if (state.getInvocation().expectsResult) {
        // Tests have started, and sbt can log their standard error at the [error] level.
        state.finishParsingCurrentFailure();
        state.matchSignaturesInOutputLine(line);
        return;
      }
      sbtErrorParser = state.startParsingBuildFailure(line);
    }
    sbtErrorParser.parseJavaStackTraceLine(line);
  }

  private boolean parseReporterLine(LogLine line, BuildTool tool) {
    String text = line.text();
    int indent = StackTraceSignatureSelector.measureIndent(text);
    if (!line.isWithinParseLengthLimit()) {
      return appendToOpenError(line);
    } else if (text.startsWith("- ", indent)) {
      parseTestLine(line, indent, tool);
    } else if (text.contains(ABORTED_MARKER)) {
      state.ensureActiveInvocation(tool);
      reporterErrorParser =
          openFailureWithSharedOutput(
              TestName.fromJvmClass(text.substring(0, text.indexOf(ABORTED_MARKER))), line);
    } else if (text.equals("*** RUN ABORTED ***")) {
      reporterErrorParser = openFailureWithSharedOutput(state.getInvocation().runningTest, line);
    } else if (text.endsWith(":")
        && SUITE_HEADING.matcher(text).matches()
        && !text.equals("Expected:")
        && !text.equals("Analysis:")) {
      startSuite(text.substring(0, text.length() - 1), tool);
    } else if (text.startsWith("Run completed in ")) {
      state.finishParsingCurrentFailure();
      state.getInvocation().runningTest = null;
      // No further result follows unless a build tool started the runner.
      state.getInvocation().expectsResult &= state.getInvocation().tool != BuildTool.UNKNOWN;
      state.incrementJvmIndex();
    } else if (text.equals("All tests passed.")) {
      state.drainOutputMatches();
    } else {
      trackPossibleDescribeHeadings(text, indent);
      return appendToOpenError(line);
    }
    return true;
  }

  private void startSuite(String name, BuildTool tool) {
    state.ensureActiveInvocation(tool);
    state.finishParsingCurrentFailure();
    suiteName = name;
    headings.clear();
    candidateHeadings.clear();
    hasSeenTestOutput = false;
    state.getInvocation().expectsResult = true;
    state.getInvocation().runningTest = TestName.fromJvmClass(name);
  }

  private void trackPossibleDescribeHeadings(String text, int indent) {
    if (StackTraceSignatureSelector.findJavaFrameStartOffset(text) >= 0
        || ((text.endsWith(")") || text.endsWith("...")) && ERROR_END.matcher(text).find())) {
      if (text.charAt(0) != '\t') {
        candidateHeadings.clear();
        hasSeenTestOutput = false;
      }
    } else if (isOutputWithoutLogLevelPrefix()
        && (hasSeenTestOutput || TEST_OUTPUT_PUNCTUATION.matcher(text).find())) {
      hasSeenTestOutput = true; // Headings are printed before a test runs, so none follows output.
    } else if (indent <= MAX_HEADING_INDENT
        && !text.startsWith("+ ", indent)
        && !Character.isDigit(text.charAt(indent))) {
      candidateHeadings.tailMap(indent).clear();
      candidateHeadings.put(indent, text.strip());
    }
  }

  private void parseTestLine(LogLine line, int indent, BuildTool tool) {
    state.finishParsingCurrentFailure();
    for (Map.Entry<Integer, String> heading : candidateHeadings.headMap(indent, true).entrySet()) {
      headings.tailMap(heading.getKey()).clear();
      headings.put(heading.getKey(), heading.getValue());
    }
    candidateHeadings.clear();
    hasSeenTestOutput = false;
    int markerStart = line.text().indexOf(FAILED_MARKER);
    if (markerStart > indent + 1) {
      state.ensureActiveInvocation(tool);
      String namePrefix = String.join(" ", headings.headMap(indent, true).values());
      String name = (namePrefix + " " + line.text().substring(indent + 2, markerStart)).strip();
      reporterErrorParser =
          openFailureWithSharedOutput(TestName.fromJvmMethod(suiteName, name), line);
    }
  }

  /** sbt buffers a suite's results, so output cannot be attributed to one test and is shared. */
  private ErrorTextParser openFailureWithSharedOutput(@Nullable TestName test, LogLine line) {
    ErrorTextParser parser = state.startParsingTestFailure(test, line);
    parser.failure.outputMatches = state.peekOutputMatches();
    return parser;
  }

  private boolean appendToOpenError(LogLine line) {
    // Without log levels, only indentation distinguishes reporter lines from Spark's log.
    boolean isReporterLine = !isOutputWithoutLogLevelPrefix() || line.text().charAt(0) == ' ';
    if (reporterErrorParser == null
        || !state.isActiveErrorParser(reporterErrorParser)
        || !isReporterLine) {
      return false;
    }
    reporterErrorParser.parseJavaStackTraceLine(line);
    return true;
  }
}
