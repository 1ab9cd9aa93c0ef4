package dev.stoker.triage;

import dev.stoker.core.Finding;
import dev.stoker.core.Redaction;
import dev.stoker.triage.analysis.FailureFindingBuilder;
import dev.stoker.triage.analysis.XmlAndConsoleFailureMerger;
import dev.stoker.triage.input.DecompressedInput;
import dev.stoker.triage.input.InputFileFinder;
import dev.stoker.triage.input.InputLimits;
import dev.stoker.triage.input.InputRejectedException;
import dev.stoker.triage.model.BuildInvocation;
import dev.stoker.triage.parser.ConsoleLogParsingStream;
import dev.stoker.triage.parser.JunitXmlParser;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the root causes of failures in the logs and reports of a test run, in bounded memory.
 *
 * <p>Read every input, then call {@link #computeFindings}. An invalid input never throws: it adds a
 * message to {@link #getInputErrors}, and the part that was read is still analyzed.
 */
public final class Triage {
  private static final int BUFFER_BYTES = 1 << 16;

  private final InputLimits limits = new InputLimits();
  private final List<BuildInvocation> logInvocations =
      Collections.synchronizedList(new ArrayList<>());
  private final List<String> inputErrors = Collections.synchronizedList(new ArrayList<>());
  private final List<ConsoleLogParsingStream> openSinks = new ArrayList<>();

  /** The XML reports in one directory belong to one invocation. */
  private final Map<String, BuildInvocation> xmlInvocationsByDirectory = new LinkedHashMap<>();

  /**
   * Returns a sink that parses console output as it is written. Write a command's standard output
   * and standard error to the same sink, because runners report a failure across both.
   *
   * @param name the source name in evidence and error messages
   */
  public OutputStream openLogSink(String name) {
    ConsoleLogParsingStream sink = createLogParsingStream(name);
    openSinks.add(sink);
    return sink;
  }

  /** Reads a log, a JUnit XML report, a gzip file of either, or all of those in a directory. */
  public void readPath(Path path) {
    if (!Files.isDirectory(path)) {
      readFile(path, true);
      return;
    }
    try {
      int inputCount = 0;
      for (Path file : InputFileFinder.findFiles(path)) {
        inputCount += readFile(file, false) ? 1 : 0;
      }
      if (inputCount == 0) {
        addInputError(path.toString(), "contains no logs or test reports");
      }
    } catch (IOException e) {
      addInputError(path.toString(), describeError(e));
    }
  }

  /** Reads a log, a JUnit XML report or a gzip file of either. The caller closes {@code stream}. */
  public void readStream(String name, InputStream stream) {
    readInput(name, "", stream, true);
  }

  /** Returns the findings, root causes first. Call it once, after all output is written. */
  public List<Finding> computeFindings() {
    openSinks.forEach(ConsoleLogParsingStream::close);
    return FailureFindingBuilder.analyzeInvocations(
        XmlAndConsoleFailureMerger.mergeReports(
            logInvocations, xmlInvocationsByDirectory.values()));
  }

  /** Returns one line for each input that could not be read completely. */
  public List<String> getInputErrors() {
    return List.copyOf(inputErrors);
  }

  private boolean readFile(Path file, boolean isExplicit) {
    try (InputStream stream = Files.newInputStream(file)) {
      return readInput(file.toString(), String.valueOf(file.getParent()), stream, isExplicit);
    } catch (IOException e) {
      addInputError(file.toString(), describeError(e));
      return true;
    }
  }

  /**
   * Returns false for XML that is not a JUnit report.
   *
   * @param isExplicit whether the user passed this input directly, which makes such XML an error
   */
  private boolean readInput(String name, String directory, InputStream stream, boolean isExplicit) {
    try {
      DecompressedInput input = DecompressedInput.open(stream);
      if (!input.isXml()) {
        readLog(name, input.content());
        return true;
      }
      BuildInvocation invocation =
          xmlInvocationsByDirectory.computeIfAbsent(directory, unused -> new BuildInvocation());
      boolean isReport = JunitXmlParser.parseFailures(name, input.content(), invocation, limits);
      if (!isReport && isExplicit) {
        addInputError(name, "is XML, but not a JUnit report");
      }
      return isReport;
    } catch (InputRejectedException e) {
      addInputError(name, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      addInputError(name, describeError(e));
    }
    return true;
  }

  private void readLog(String name, InputStream stream) throws IOException {
    ConsoleLogParsingStream sink = createLogParsingStream(name);
    try {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count = stream.read(buffer);
          count >= 0 && !sink.isRejected();
          count = stream.read(buffer)) {
        sink.write(buffer, 0, count);
      }
      sink.close();
    } finally {
      sink.abort();
    }
  }

  private ConsoleLogParsingStream createLogParsingStream(String name) {
    return new ConsoleLogParsingStream(
        name,
        logInvocations,
        limits,
        rejection -> addInputError(name, String.valueOf(rejection.getMessage())));
  }

  private void addInputError(String name, String reason) {
    inputErrors.add(
        Redaction.clean(name + " " + reason + (reason.endsWith(".") ? "" : "."))
            .replace('\n', ' '));
  }

  private static String describeError(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "does not exist";
    }
    if (e instanceof EOFException) {
      return "is truncated";
    }
    return "cannot be read: "
        + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage());
  }
}
