package dev.stoker.triage.parser;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.triage.input.CountingInputStream;
import dev.stoker.triage.input.InputLimits;
import dev.stoker.triage.input.InputRejectedException;
import dev.stoker.triage.input.LineSplitter;
import dev.stoker.triage.input.LogLine;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.model.ReportedFailure;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.signature.SignatureMatch;
import dev.stoker.triage.signature.SignatureMatcher;
import dev.stoker.triage.signature.StackTraceSignatureSelector;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A streaming parser for one JUnit XML report from pytest, Surefire, Gradle or sbt. */
public final class JunitXmlParser {
  /** Receives every test case. {@code onFailed} and {@code onSkipped} refer to the latest one. */
  public interface OutcomeListener {
    void onTestCase(TestName test);

    void onFailed();

    void onSkipped();
  }

  private final String source;
  private final BuildInvocation invocation;
  private final InputLimits limits;

  /** If set, outcomes are reported and the text of failures is not parsed. */
  private final @Nullable OutcomeListener outcomeListener;

  private final SignatureMatcher signatureMatcher = new SignatureMatcher();
  private final XMLStreamReader xml;
  private final CountingInputStream input;
  private final List<ReportedFailure> suiteFailures = new ArrayList<>();
  private final List<ReportedFailure> testCaseFailures = new ArrayList<>();
  private @Nullable TestName currentTest;
  private boolean isPytestReport;
  private long byteCountAtLastEvent;

  private JunitXmlParser(
      String source,
      InputStream stream,
      BuildInvocation invocation,
      InputLimits limits,
      @Nullable OutcomeListener outcomeListener)
      throws XMLStreamException {
    this.source = source;
    this.invocation = invocation;
    this.limits = limits;
    this.outcomeListener = outcomeListener;
    input = new CountingInputStream(stream, this::checkTagSize);
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty("jdk.xml.cdataChunkSize", 1 << 16);
    factory.setProperty("jdk.xml.maxElementDepth", InputLimits.MAX_XML_DEPTH);
    // Newer JDKs count each &lt; against these limits. Without a DTD, no entity can expand.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    xml = factory.createXMLStreamReader(new InputStreamReader(input, StandardCharsets.UTF_8));
  }

  /** Adds the report's failures to {@code invocation}. Returns false if it is not a test report. */
  public static boolean parseFailures(
      String source, InputStream stream, BuildInvocation invocation, InputLimits limits) {
    return parseReport(source, stream, invocation, limits, null);
  }

  /** Reports every test case to {@code listener}. XML that is not a test report is ignored. */
  public static void parseOutcomes(String source, InputStream stream, OutcomeListener listener) {
    parseReport(source, stream, new BuildInvocation(), new InputLimits(), listener);
  }

  private static boolean parseReport(
      String source,
      InputStream stream,
      BuildInvocation invocation,
      InputLimits limits,
      @Nullable OutcomeListener outcomeListener) {
    try {
      return new JunitXmlParser(source, stream, invocation, limits, outcomeListener)
          .parseDocument();
    } catch (XMLStreamException e) {
      String reason = String.valueOf(e.getMessage());
      String location =
          e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNumber();
      throw new InputRejectedException(
          "is truncated or malformed"
              + location
              + ": "
              + reason.substring(reason.lastIndexOf('\n') + 1).replace("Message: ", ""));
    }
  }

  private boolean parseDocument() throws XMLStreamException {
    for (int event = readEvent(); event != XMLStreamConstants.START_ELEMENT; event = readEvent()) {
      if (event == XMLStreamConstants.DTD) {
        throw new InputRejectedException("has a DOCTYPE, which is not allowed in a test report");
      }
    }
    if (!xml.getLocalName().startsWith("testsuite")) {
      return false;
    }
    handleStartElement();
    while (xml.hasNext()) {
      int event = readEvent();
      if (event == XMLStreamConstants.START_ELEMENT) {
        handleStartElement();
      } else if (event == XMLStreamConstants.END_ELEMENT && xml.getLocalName().equals("testcase")) {
        currentTest = null;
        testCaseFailures.clear();
      }
    }
    return true;
  }

  private void handleStartElement() throws XMLStreamException {
    switch (xml.getLocalName()) {
      case "testsuites", "testsuite" -> resetSuiteAndDetectBuildTool();
      case "property" -> {
        if (getAttribute("name").startsWith("sbt.")
            || getAttribute("value").contains("sbt.ForkMain")) {
          invocation.tool = BuildTool.SBT;
        }
      }
      case "testcase" -> {
        currentTest = parseTestName(getAttribute("classname"), getAttribute("name"));
        if (outcomeListener != null) {
          outcomeListener.onTestCase(currentTest);
        }
      }
      case "failure", "error" -> {
        if (outcomeListener == null) {
          parseFailure();
        } else if (currentTest != null) {
          outcomeListener.onFailed();
        }
      }
      case "skipped" -> {
        if (outcomeListener != null && currentTest != null) {
          outcomeListener.onSkipped();
        }
      }
      case "system-out", "system-err" ->
          attachOutputMatchesToFailures(currentTest == null ? suiteFailures : testCaseFailures);
      case "flakyFailure", "flakyError", "rerunFailure", "rerunError" ->
          readElementLines(line -> {});
      default -> {}
    }
  }

  private void resetSuiteAndDetectBuildTool() {
    suiteFailures.clear();
    isPytestReport |= getAttribute("name").startsWith("pytest");
    if (isPytestReport) {
      invocation.tool = BuildTool.PYTEST;
    } else if (getAttribute("noNamespaceSchemaLocation").contains("maven")) {
      invocation.tool = BuildTool.MAVEN;
    } else if (source.contains("test-results")) {
      invocation.tool = BuildTool.GRADLE;
    }
  }

  private TestName parseTestName(String className, String name) {
    if (isPytestReport) {
      return TestName.fromPytestXml(className, name);
    }
    boolean isClassLevel =
        name.equals(className)
            || name.startsWith("(It is not a test")
            || TestName.isClassLevelPlaceholder(name);
    return TestName.fromJvmMethod(className, isClassLevel ? "" : name);
  }

  private void parseFailure() throws XMLStreamException {
    limits.incrementAndCheckFailureCount();
    String message = getAttribute("message").lines().findFirst().orElse(getAttribute("type"));
    LogLine headingLine = new LogLine(source, xml.getLocation().getLineNumber(), message);
    // pytest writes one report per session; JVM runners write one per class and share a JVM.
    String jvmId = isPytestReport ? source : "";
    ReportedFailure failure = new ReportedFailure(currentTest, headingLine, jvmId);
    invocation.failures.add(failure);
    ErrorTextParser errorParser =
        new ErrorTextParser(failure, new StackTraceSignatureSelector(signatureMatcher, false));
    readElementLines(
        isPytestReport ? errorParser::parsePytestLine : errorParser::parseJavaStackTraceLine);
    if (failure.errorLine == null) {
      errorParser.parseJavaStackTraceLine(headingLine);
    }
    errorParser.addSignatureMatchesToFailure();
    limits.addAndCheckRetainedChars(failure.estimateRetainedChars());
    testCaseFailures.add(failure);
    suiteFailures.add(failure);
  }

  private void attachOutputMatchesToFailures(List<ReportedFailure> failures)
      throws XMLStreamException {
    if (failures.isEmpty()) {
      return;
    }
    StackTraceSignatureSelector matcher = new StackTraceSignatureSelector(signatureMatcher, false);
    readElementLines(matcher::addLine);
    List<SignatureMatch> matches = matcher.endStackTraceAndGetMatches();
    limits.addAndCheckRetainedChars(
        SignatureMatch.estimateRetainedChars(matches) + failures.size());
    failures.forEach(failure -> failure.addOutputMatches(matches));
  }

  /** Passes each text line of the current element to {@code onLine}, and consumes the end tag. */
  private void readElementLines(Consumer<LogLine> onLine) throws XMLStreamException {
    LineSplitter splitter = new LineSplitter(source, xml.getLocation().getLineNumber(), onLine);
    for (int depth = 1; depth > 0; ) {
      switch (readEvent()) {
        case XMLStreamConstants.START_ELEMENT -> depth++;
        case XMLStreamConstants.END_ELEMENT -> depth--;
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
          byte[] bytes = xml.getText().getBytes(StandardCharsets.UTF_8);
          splitter.write(bytes, 0, bytes.length);
        }
        default -> {}
      }
    }
    splitter.flush();
  }

  /** Returns an empty string for a missing attribute, and an excerpt of a long one. */
  private String getAttribute(String name) {
    String value = Objects.toString(xml.getAttributeValue(null, name), "");
    return value.length() > LogLine.MAX_PARSABLE_LENGTH
        ? new LogLine(source, 0, value).toExcerpt().text()
        : value;
  }

  private int readEvent() throws XMLStreamException {
    byteCountAtLastEvent = input.getByteCount();
    return xml.next();
  }

  private void checkTagSize(long byteCount) {
    if (byteCount - byteCountAtLastEvent > InputLimits.MAX_XML_TAG_BYTES) {
      throw new InputRejectedException(
          "has an XML tag longer than the limit of "
              + Bytes.formatSize(InputLimits.MAX_XML_TAG_BYTES));
    }
  }
}
