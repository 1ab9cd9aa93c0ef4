package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.BuildInvocation.Result;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses pytest's output, with or without xdist. A failure can appear three times: in the progress
 * section, above its traceback, and in the summary. The traceback heading omits the file name.
 */
final class PytestConsoleParser implements ConsoleParser {
  private static final String NODE_ID = "([^ \\[]++(?:\\[.*?\\](?:@\\S++)?)?)";
  private static final String OUTCOME = "(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)";
  private static final Pattern BANNER = Pattern.compile("=+ (.+) =+");
  private static final Pattern ERROR_PHASE = Pattern.compile("ERROR (?:at \\w+ of|collecting) ");
  private static final Pattern TOTALS =
      Pattern.compile("(?:no tests ran|\\d+ [a-z]+(?:, \\d+ [a-z ]+){0,12}) in [\\d.]+ ?s.*");
  private static final Pattern FAILURE_COUNT = Pattern.compile("\\d (?:failed|error)");
  private static final Pattern SUMMARY_LINE =
      Pattern.compile("(FAILED|ERROR) " + NODE_ID + "(?: - |$)");
  private static final Pattern PROGRESS_LINE = Pattern.compile(NODE_ID + "(?: <- \\S+)?(?: (.*))?");
  private static final Pattern PROGRESS_OUTCOME =
      Pattern.compile(OUTCOME + "(?: \\(.*\\))?(?: +\\[ *\\d+%\\])?");
  private static final Pattern WORKER_PROGRESS_LINE =
      Pattern.compile("\\[(gw\\d+)\\](?: \\[ *\\d+%\\])? " + OUTCOME + " " + NODE_ID);
  private static final Pattern WORKER_CRASH =
      Pattern.compile("worker '\\w+' crashed while running '(.*)'");

  private static final Set<String> IGNORED_SECTION_TITLES =
      Set.of("PASSES", "XFAILURES", "XPASSES", "warnings summary");

  private enum Section {
    PROGRESS,
    TRACEBACKS,
    SUMMARY,
    IGNORED
  }

  private final LogParseState state;

  /** Failures from the progress section that have no traceback yet, by outcome and match key. */
  private final Map<String, Deque<ReportedFailure>> awaitingTraceback = new HashMap<>();

  /** Failures from tracebacks that have no summary line yet, by outcome and match key. */
  private final Map<String, Deque<ReportedFailure>> awaitingSummary = new HashMap<>();

  /** The invocation that the other fields describe. */
  private @Nullable BuildInvocation invocation;

  private Section section = Section.PROGRESS;
  private int bannerWidth;
  private @Nullable ErrorTextParser errorParser;

  /** The failure whose {@code Captured} output is being read. */
  private @Nullable ReportedFailure capturedOutputOwner;

  PytestConsoleParser(LogParseState state) {
    this.state = state;
  }

  @Override
  public boolean parseLine(LogLine line) {
    String text = line.text();
    char first = text.charAt(0);
    if (first == '=' && line.isWithinParseLengthLimit() && parseBanner(line)) {
      return true;
    }
    if (first >= '1'
        && first <= '9'
        && text.lastIndexOf(' ', 6) > 0
        && line.isWithinParseLengthLimit()
        && TOTALS.matcher(text).matches()) {
      recordResultFromTotalsLine(line, text);
      return true;
    }
    if (invocation != state.getInvocation() || state.getInvocation().result != Result.UNKNOWN) {
      return false;
    }
    switch (section) {
      case PROGRESS -> {
        return line.isWithinParseLengthLimit() && parseProgressLine(line);
      }
      case TRACEBACKS -> parseTracebackLine(line);
      case SUMMARY -> parseSummaryLine(line);
      case IGNORED -> {}
    }
    return true;
  }

  private boolean parseBanner(LogLine line) {
    Matcher banner = BANNER.matcher(line.text());
    if (!banner.matches()) {
      return false;
    }
    String title = banner.group(1);
    if (TOTALS.matcher(title).matches()) {
      recordResultFromTotalsLine(line, title);
      return true;
    }
    switch (title) {
      case "test session starts" -> {
        endTraceback();
        state.startInvocation(BuildTool.PYTEST);
        enterSection(Section.PROGRESS);
      }
      case "FAILURES", "ERRORS" -> enterSection(Section.TRACEBACKS);
      case "short test summary info" -> enterSection(Section.SUMMARY);
      default -> {
        // A test can also print a banner, but it is unlikely to have the width of pytest's.
        boolean isPytestBanner =
            invocation == state.getInvocation()
                && section != Section.PROGRESS
                && line.text().length() == bannerWidth;
        if (!IGNORED_SECTION_TITLES.contains(title)
            && !(isPytestBanner && state.getInvocation().result == Result.UNKNOWN)) {
          return false;
        }
        enterSection(Section.IGNORED);
      }
    }
    bannerWidth = line.text().length();
    return true;
  }

  private void enterSection(Section nextSection) {
    endTraceback();
    state.ensureActiveInvocation(BuildTool.PYTEST);
    if (invocation != state.getInvocation()) {
      invocation = state.getInvocation();
      awaitingTraceback.clear();
      awaitingSummary.clear();
    }
    if (nextSection != Section.PROGRESS) {
      state.getInvocation().runningTest = null;
      state.moveOutputMatchesToInvocation();
    }
    section = nextSection;
  }

  private void recordResultFromTotalsLine(LogLine line, String totals) {
    enterSection(Section.IGNORED);
    state.recordInvocationResult(!FAILURE_COUNT.matcher(totals).find(), line);
  }

  /** With {@code -s}, a test's output appears between its name and its outcome. */
  private boolean parseProgressLine(LogLine line) {
    String text = line.text();
    BuildInvocation current = state.getInvocation();
    Matcher worker = text.startsWith("[gw") ? WORKER_PROGRESS_LINE.matcher(text) : null;
    if (worker != null && worker.matches()) {
      ReportedFailure failure =
          recordProgressLineOutcome(worker.group(2), TestName.fromPytestId(worker.group(3)), line);
      if (failure != null) {
        failure.jvmId = worker.group(1);
      }
      return true;
    }
    String remainder = text;
    Matcher progress = text.contains(".py::") ? PROGRESS_LINE.matcher(text) : null;
    if (progress != null && progress.matches() && progress.group(1).contains(".py::")) {
      current.runningTest = TestName.fromPytestId(progress.group(1));
      remainder = progress.group(2) == null ? "" : progress.group(2);
    }
    if (current.runningTest != null
        && !remainder.isEmpty()
        && "PFESX".indexOf(remainder.charAt(0)) >= 0) {
      Matcher outcome = PROGRESS_OUTCOME.matcher(remainder);
      if (outcome.matches()) {
        recordProgressLineOutcome(outcome.group(1), current.runningTest, line);
        return true;
      }
    }
    return false;
  }

  /** Returns null unless {@code outcome} is {@code FAILED} or {@code ERROR}. */
  private @Nullable ReportedFailure recordProgressLineOutcome(
      String outcome, TestName test, LogLine line) {
    state.getInvocation().runningTest = null;
    if (!outcome.equals("FAILED") && !outcome.equals("ERROR")) {
      state.drainOutputMatches();
      return null;
    }
    ReportedFailure failure = state.startParsingTestFailure(test, line).failure;
    failure.lacksDetails = true;
    state.finishParsingCurrentFailure();
    state.moveOutputMatchesToFailure(failure);
    enqueueFailure(awaitingTraceback, outcome + test.matchKey(), failure);
    return failure;
  }

  private void parseTracebackLine(LogLine line) {
    String text = line.text();
    if (text.charAt(0) == '_'
        && text.endsWith("_")
        && !text.startsWith("_ _ ")
        && line.isWithinParseLengthLimit()
        && text.indexOf(' ') + 1 < text.lastIndexOf(' ')) {
      String title = text.substring(text.indexOf(' ') + 1, text.lastIndexOf(' '));
      Matcher phase = ERROR_PHASE.matcher(title);
      boolean isError = phase.lookingAt();
      startTraceback(
          isError ? "ERROR" : "FAILED",
          TestName.fromPytestId(title.substring(isError ? phase.end() : 0)),
          line);
    } else if (errorParser != null && text.startsWith("--") && text.contains("- Captured ")) {
      capturedOutputOwner = errorParser.failure;
    } else if (capturedOutputOwner != null) {
      state.matchSignaturesInOutputLine(line);
    } else if (errorParser == null) {
      if (text.startsWith("E ") || text.contains(".py:")) {
        startTraceback("FAILED", null, line); // --tb=line prints no headings.
        parseTracebackLine(line);
      }
    } else if (text.startsWith("[gw") && text.indexOf(']') > 0) {
      errorParser.failure.jvmId = text.substring(1, Math.min(text.indexOf(']'), 12));
    } else if (text.startsWith("worker '") && line.isWithinParseLengthLimit()) {
      parseWorkerCrash(errorParser, line);
    } else if (errorParser.parsePytestLine(line) && errorParser.failure.test == null) {
      endTraceback();
    }
  }

  private void parseWorkerCrash(ErrorTextParser parser, LogLine line) {
    Matcher crash = WORKER_CRASH.matcher(line.text());
    if (crash.matches()) {
      TestName test = TestName.fromPytestId(crash.group(1));
      parser.parseJavaStackTraceLine(line);
      parser.failure.test = test;
      parser.failure.jvmId += " crashed at " + line.number();
      replaceProgressEntryWithTracebackFailure(parser.failure, "FAILED" + test.matchKey());
    }
  }

  private void startTraceback(String outcome, @Nullable TestName test, LogLine line) {
    endTraceback();
    errorParser = state.startParsingTestFailure(test, line);
    replaceProgressEntryWithTracebackFailure(
        errorParser.failure, outcome + (test == null ? "" : test.matchKey()));
  }

  /** Makes {@code failure}, from a traceback, replace the same test's progress record. */
  private void replaceProgressEntryWithTracebackFailure(ReportedFailure failure, String key) {
    enqueueFailure(awaitingSummary, key, failure);
    ReportedFailure progressFailure = pollFailure(awaitingTraceback, key);
    if (progressFailure != null) {
      failure.test = progressFailure.test;
      failure.addOutputMatches(progressFailure.outputMatches);
      state.removeFailure(progressFailure);
    }
  }

  private void endTraceback() {
    if (capturedOutputOwner != null) {
      state.moveOutputMatchesToFailure(capturedOutputOwner);
    }
    if (state.isActiveErrorParser(errorParser)) {
      state.finishParsingCurrentFailure();
    }
    errorParser = null;
    capturedOutputOwner = null;
  }

  private void parseSummaryLine(LogLine fullLine) {
    LogLine line = fullLine.isWithinParseLengthLimit() ? fullLine : fullLine.toExcerpt();
    Matcher summary = SUMMARY_LINE.matcher(line.text());
    if (!summary.lookingAt() || !summary.group(2).contains(".")) {
      return;
    }
    TestName test = TestName.fromPytestId(summary.group(2));
    String key = summary.group(1) + test.matchKey();
    ReportedFailure failure = pollFailure(awaitingSummary, key);
    if (failure == null) {
      // A traceback without a heading is queued under its outcome only.
      failure = pollFailure(awaitingSummary, summary.group(1));
      if (failure == null) {
        ErrorTextParser parser = state.startParsingTestFailure(test, line);
        if (summary.end() < line.text().length()) {
          parser.parseJavaStackTraceLine(line.dropPrefix(summary.end()));
        }
        state.finishParsingCurrentFailure();
        failure = parser.failure;
        failure.lacksDetails = true;
      }
      ReportedFailure progressFailure = pollFailure(awaitingTraceback, key);
      if (progressFailure != null) {
        failure.jvmId = progressFailure.jvmId;
        failure.addOutputMatches(progressFailure.outputMatches);
        state.removeFailure(progressFailure);
      }
    }
    failure.test = test;
  }

  private static void enqueueFailure(
      Map<String, Deque<ReportedFailure>> queues, String key, ReportedFailure failure) {
    queues.computeIfAbsent(key, unused -> new ArrayDeque<>(1)).add(failure);
  }

  private static @Nullable ReportedFailure pollFailure(
      Map<String, Deque<ReportedFailure>> queues, String key) {
    Deque<ReportedFailure> queue = queues.get(key);
    return queue == null ? null : queue.poll();
  }
}
