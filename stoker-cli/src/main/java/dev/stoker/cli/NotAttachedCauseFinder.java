package dev.stoker.cli;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** Reads a command's output, to explain a run in which no process loaded Stoker and ran a test. */
final class NotAttachedCauseFinder extends OutputStream {
  private static final List<String> SPARK_MESSAGES =
      List.of("Running Spark version", "Setting default log level to");
  private static final Map<String, String> CAUSE_BY_MESSAGE =
      Map.of(
          "Tests are skipped.", "Maven skipped the tests.",
          "No tests to run.", "Maven found no tests to run.",
          "est UP-TO-DATE", "Gradle skipped the test task as up to date. Add --rerun.",
          "est FROM-CACHE", "Gradle took the test task from its cache. Add --rerun.");

  /** Longer than any message, so that one is found if it spans two writes. */
  private static final int OVERLAP_LENGTH = 40;

  private final List<String> command;
  private final Set<String> seenMessages = new ConcurrentSkipListSet<>();
  private String previousText = "";

  NotAttachedCauseFinder(List<String> command) {
    this.command = command;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    String text = previousText + new String(bytes, offset, length, StandardCharsets.ISO_8859_1);
    Stream.concat(SPARK_MESSAGES.stream(), CAUSE_BY_MESSAGE.keySet().stream())
        .filter(text::contains)
        .forEach(seenMessages::add);
    previousText = text.substring(Math.max(0, text.length() - OVERLAP_LENGTH));
  }

  /** {@code hasTestReports} is whether the command wrote JUnit XML. */
  String describeCause(int exitStatus, boolean hasTestReports) {
    if (hasTestReports || SPARK_MESSAGES.stream().anyMatch(seenMessages::contains)) {
      return describeLostEnvironment();
    }
    return seenMessages.stream()
        .map(CAUSE_BY_MESSAGE::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(
            () ->
                exitStatus == 0
                    ? "the command ran no test, and did not start Spark."
                    : "the command exited with status " + exitStatus + " before any test ran.");
  }

  private String describeLostEnvironment() {
    String executable = command.get(0).replaceFirst(".*/", "");
    if (executable.matches("docker|podman|docker-compose")) {
      return "the tests ran in a container. Put `stoker run --` inside it.";
    } else if (executable.equals("sbtn")
        || (executable.equals("sbt") && command.contains("--client"))) {
      return "the tests ran in an sbt server that started earlier. Run sbt without --client.";
    } else if (executable.equals("tox") || command.contains("tox")) {
      return "tox dropped Stoker's environment. Add to [testenv]: passenv = JAVA_TOOL_OPTIONS PYTHONPATH STOKER_RUN";
    } else if (executable.equals("nox") || command.contains("nox")) {
      return "nox dropped Stoker's environment. Remove include_outer_env=False from session.run().";
    }
    return "the tests ran in a process that did not inherit JAVA_TOOL_OPTIONS. Append to that variable instead of replacing it.";
  }
}
