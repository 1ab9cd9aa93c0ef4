package dev.stoker.triage.parser;

import dev.stoker.core.Location;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the message and stack trace of one failure, in Java's or pytest's format. */
final class ErrorTextParser {
  private static final String CAUSED_BY = "Caused by:";
  private static final String UNINITIALIZED_CLASS_PREFIX = "Could not initialize class ";
  private static final Pattern EXCEPTION_LINE =
      Pattern.compile("[\\w.$]*(?:Error|Exception)(?::.*)?");

  private static final String SBT_WRAPPER_EXCEPTION = "sbt.ForkMain$ForkError";
  private static final List<String> ASSERTION_TYPES =
      List.of("Failed", "ComparisonFailure", "TestFailedException");
  private static final Pattern SCALA_LOCATION = Pattern.compile("\\.scala:\\d+\\)$");

  /** The line number in {@code a.py:3: in f}, {@code a.py:3:} or {@code a.py:3: KeyError}. */
  private static final Pattern PYTEST_LINE_NUMBER = Pattern.compile("(\\d{1,9}):(?: |$)");

  private static final Pattern PYTHON_FRAME =
      Pattern.compile(" *File \"([^\"]+)\", line (\\d{1,9}).*");
  private static final List<String> PYTHON_LIBRARY_PATHS =
      List.of(
          "site-packages",
          "dist-packages",
          "/lib/python",
          "/lib64/python",
          "\\Lib\\",
          "pyspark.zip",
          "<");
  private static final Pattern JVM_LOCATION =
      Pattern.compile("[( ]([\\w$]+\\.(?:java|scala|kt|groovy)):(\\d{1,9})\\)?$");

  final ReportedFailure failure;
  private final StackTraceSignatureSelector matcher;
  private boolean isInAssertionMessage;
  private boolean nextMessageStartsError = true;
  private boolean isInNativeTraceback;

  ErrorTextParser(ReportedFailure failure, StackTraceSignatureSelector matcher) {
    this.failure = failure;
    this.matcher = matcher;
    if (failure.test != null && failure.test.isPythonModule()) {
      matcher.markAsImportTimeOutput();
    }
  }

  void parseJavaStackTraceLine(LogLine line) {
    int frameStart = StackTraceSignatureSelector.findJavaFrameStartOffset(line.text());
    if (frameStart >= 0) {
      matcher.addLine(line);
      parseJavaFrame(line, frameStart);
    } else if (!line.text().isBlank()) {
      if (failure.errorLine == null) {
        recordJvmLocation(line); // Gradle and ScalaTest append the location to the first line.
      }
      parseMessage(line);
    }
  }

  /** Returns whether {@code line} is the innermost frame, which ends a traceback. */
  boolean parsePytestLine(LogLine line) {
    String text = line.text();
    if (text.startsWith("E  ") || text.equals("E")) {
      if (text.length() > 1) {
        parseMessage(line.dropPrefix(1));
      }
    } else if (text.equals("Traceback (most recent call last):")) {
      isInNativeTraceback = true;
      nextMessageStartsError = true;
    } else if (isInNativeTraceback) {
      parseStandardPythonTracebackLine(line);
    } else if (text.charAt(0) > ' ' && line.isWithinParseLengthLimit() && text.contains(".py:")) {
      return parsePytestFrame(line);
    }
    return false;
  }

  boolean isBuildStep() {
    return matcher.isBuildStep();
  }

  /** Adds the signature matches to the failure. */
  void addSignatureMatchesToFailure() {
    matcher
        .endStackTraceAndGetMatches()
        .forEach(match -> match.addToListIfKindAbsent(failure.errorMatches));
  }

  private void parseStandardPythonTracebackLine(LogLine line) {
    Matcher frame = PYTHON_FRAME.matcher(line.isWithinParseLengthLimit() ? line.text() : "");
    if (frame.matches()) {
      recordPythonLocation(frame.group(1), frame.group(2));
      matcher.addLine(line);
    } else if (line.text().charAt(0) != ' ' && !line.text().contains(" the above exception")) {
      parseMessage(line);
    }
  }

  private boolean parsePytestFrame(LogLine line) {
    String text = line.text();
    int pathEnd = text.indexOf(".py:") + ".py".length();
    String path = text.substring(0, pathEnd);
    Matcher lineNumber = PYTEST_LINE_NUMBER.matcher(text).region(pathEnd + 1, text.length());
    // Source lines and argument values can also contain ".py:".
    if (path.startsWith(">") || path.contains(" = ") || !lineNumber.lookingAt()) {
      return false;
    }
    recordPythonLocation(path, lineNumber.group(1));
    boolean isInnermost =
        lineNumber.end() < text.length() && !text.startsWith("in ", lineNumber.end());
    if (!isInnermost) {
      matcher.recordBestCandidateMatch();
    } else if (failure.errorLine == null) {
      parseMessage(line.dropPrefix(lineNumber.end())); // --tb=line prints only this line.
    }
    matcher.setLastPythonFrame(line);
    nextMessageStartsError = true;
    return isInnermost;
  }

  private void parseMessage(LogLine line) {
    int indent = StackTraceSignatureSelector.measureIndent(line.text());
    if (StackTraceSignatureSelector.findJavaFrameStartOffset(line.text()) >= 0) {
      matcher.addLine(line);
      return;
    }
    LogLine message = line.dropPrefix(line.text().startsWith(": ", indent) ? indent + 2 : indent);
    if (message.text().isEmpty()) {
      return;
    }
    boolean isCause = message.text().startsWith(CAUSED_BY);
    LogLine excerpt = (isCause ? message.dropPrefix(CAUSED_BY.length()) : message).toExcerpt();
    if (nextMessageStartsError) {
      nextMessageStartsError = false;
      failure.errorLine = excerpt;
      failure.causeLine = null;
      isInAssertionMessage = isAssertionFailure(excerpt.text());
    } else if (failure.errorLine != null
        && failure.errorLine.text().endsWith("Exception:")
        && failure.causeLine == null) {
      failure.causeLine = excerpt; // PySpark prints the message on the line after the type.
    } else if (isCause || !isInAssertionMessage) {
      isInAssertionMessage = isCause && isAssertionFailure(excerpt.text());
      if (EXCEPTION_LINE.matcher(excerpt.text()).matches() && !excerpt.text().endsWith("last):")) {
        failure.causeLine = excerpt;
      }
    }
    // An assertion message contains test data, so it is not matched against signatures.
    if (isInAssertionMessage) {
      matcher.recordBestCandidateMatch();
      return;
    }
    int prefixStart = excerpt.text().indexOf(UNINITIALIZED_CLASS_PREFIX);
    if (prefixStart >= 0 && failure.uninitializedClass == null) {
      failure.uninitializedClass =
          excerpt.text().substring(prefixStart + UNINITIALIZED_CLASS_PREFIX.length());
    }
    matcher.addLine(message);
  }

  private void parseJavaFrame(LogLine line, int frameStart) {
    String text = line.text();
    if (!line.isWithinParseLengthLimit()) {
      return;
    }
    int initializerStart = text.indexOf(".<clinit>");
    if (initializerStart > frameStart) {
      failure.failedInitializerClass =
          text.substring(
              Math.max(frameStart, text.lastIndexOf('/', initializerStart) + 1), initializerStart);
    }
    TestName test = failure.test;
    if (failure.location == null && test != null && !test.suiteName().isEmpty()) {
      int suiteStart = text.indexOf(test.suiteName(), frameStart);
      int suiteEnd = suiteStart + test.suiteName().length();
      if (suiteStart > 0
          && "./ ".indexOf(text.charAt(suiteStart - 1)) >= 0
          && (text.startsWith(".", suiteEnd) || text.startsWith("$", suiteEnd))) {
        recordJvmLocation(line);
      }
    }
  }

  private void recordJvmLocation(LogLine line) {
    Matcher location = JVM_LOCATION.matcher(line.isWithinParseLengthLimit() ? line.text() : "");
    if (location.find()) {
      failure.location = new Location(location.group(1), Integer.parseInt(location.group(2)));
    }
  }

  /** Frames arrive outermost first, so the innermost frame outside a library is kept. */
  private void recordPythonLocation(String path, String lineNumber) {
    for (String libraryPath : PYTHON_LIBRARY_PATHS) {
      if (path.contains(libraryPath)) {
        return;
      }
    }
    failure.location = new Location(path, Integer.parseInt(lineNumber));
  }

  private static boolean isAssertionFailure(String text) {
    int colonIndex = text.indexOf(':');
    String type = colonIndex < 0 ? text : text.substring(0, colonIndex);
    if (type.equals(SBT_WRAPPER_EXCEPTION) && colonIndex > 0) {
      return isAssertionFailure(text.substring(colonIndex + 1).strip());
    }
    if (type.indexOf(' ') < 0
        && (type.contains("Assertion")
            || ASSERTION_TYPES.contains(type.substring(type.lastIndexOf('.') + 1)))) {
      return true;
    }
    // pytest and ScalaTest omit the exception type.
    return text.startsWith("assert ")
        || (text.endsWith(")")
            && !EXCEPTION_LINE.matcher(text).matches()
            && SCALA_LOCATION.matcher(text).find());
  }
}
