package dev.stoker.report;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.KindIds;
import dev.stoker.core.Location;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Determines from its journal whether a JVM crashed, in which test, and why. */
final class JvmExitAnalyzer {
  private static final int SIGKILL_STATUS = 128 + 9;
  private static final int SIGABRT_STATUS = 128 + 6;
  private static final int SPARK_OOM_STATUS = 52;

  private static final Pattern NOT_FOUND_ERROR = Pattern.compile("NOT_FOUND|UNRESOLVED_ROUTINE");
  private static final Pattern QUOTED_NAME = Pattern.compile("`([^`]+)`");

  private final JournalSummary journal;
  private final Path projectRoot;

  JvmExitAnalyzer(JournalSummary journal, Path projectRoot) {
    this.journal = journal;
    this.projectRoot = projectRoot;
  }

  Optional<Finding> findCrash() throws IOException {
    JournalEntry.Exit exit = journal.exit;
    String test =
        exit != null && exit.test() != null ? exit.test() : journal.getInnermostOpenScopeName();
    boolean isAbnormalExit =
        exit != null && (exit.status() > 128 || exit.status() == SPARK_OOM_STATUS);
    if (journal.jvm == null || (test == null && !isAbnormalExit)) {
      return Optional.empty();
    }
    return Optional.of(
        createCrashCauseFindingBuilder()
            .test(test)
            .collateral(findLaterTestsFailedByCrash())
            .evidence(journal.getLeakAndHeapEvidence())
            .build());
  }

  private Finding.Builder createCrashCauseFindingBuilder() throws IOException {
    Finding recordedCause = journal.crashCause;
    if (recordedCause != null) {
      boolean isOverflow = recordedCause.kind().equals(KindIds.STACK_OVERFLOW);
      return Finding.of(
              isOverflow ? KindIds.STACK_OVERFLOW : KindIds.JVM_DIED,
              "The JVM died. " + recordedCause.message())
          .at(recordedCause.location())
          .fix(recordedCause.fix())
          .evidence(recordedCause.evidence());
    }
    String crashLog = "hs_err_pid" + journal.id + ".log";
    if (Files.exists(projectRoot.resolve(crashLog))) {
      return Finding.of(KindIds.JVM_DIED, "The JVM crashed in native code.")
          .fix("Read " + crashLog + ", starting at its problematic frame.")
          .evidence(readProblematicFrame(crashLog));
    }
    if (journal.exit == null || journal.exit.status() == 0) {
      return Finding.of(
          KindIds.JVM_DIED,
          "The JVM exited during this test, and recorded no error or exit status.");
    }
    int status = journal.exit.status();
    return switch (status) {
      case SIGKILL_STATUS ->
          Finding.of(
                  KindIds.JVM_DIED,
                  "The JVM ended with status 137 and no Java error: it was killed, as the kernel"
                      + " does when memory runs out, or it was halted.")
              .fix(
                  "If the kernel killed it, use a smaller heap or fewer workers. A larger heap makes that more likely.");
      case SIGABRT_STATUS ->
          Finding.of(KindIds.JVM_DIED, "The JVM aborted with status 134, as after a native crash.")
              .fix("Look for " + crashLog + " in the tests' working directory.");
      default ->
          Finding.of(KindIds.JVM_DIED, "The JVM ended with status " + status + ".")
              .fix(
                  status > 128
                      ? "Find what sent it signal " + (status - 128) + "."
                      : "Look for System.exit() or Runtime.halt() in what this test calls.");
    };
  }

  private List<Evidence> readProblematicFrame(String crashLog) throws IOException {
    List<String> lines =
        Files.readAllLines(projectRoot.resolve(crashLog), StandardCharsets.ISO_8859_1);
    int frameIndex = lines.indexOf("# Problematic frame:") + 1;
    return frameIndex == 0 || frameIndex == lines.size()
        ? List.of()
        : List.of(new Evidence(lines.get(frameIndex), new Location(crashLog, frameIndex + 1)));
  }

  private List<String> findLaterTestsFailedByCrash() {
    return journal.laterFailures.stream()
        .filter(failure -> failure.usedHandle() || mentionsObjectLostInCrash(failure.error()))
        .map(JournalEntry.LaterFailure::test)
        .distinct()
        .toList();
  }

  private boolean mentionsObjectLostInCrash(String error) {
    return NOT_FOUND_ERROR.matcher(error).find()
        && QUOTED_NAME
            .matcher(error.toLowerCase(Locale.ROOT))
            .results()
            .anyMatch(name -> journal.createdObjectNames.contains(name.group(1)));
  }
}
