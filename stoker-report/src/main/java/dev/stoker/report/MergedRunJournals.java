package dev.stoker.report;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.Journal;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.KindIds;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.Severity;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import dev.stoker.core.WarmJvmStateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The journals of all of a run's JVMs, merged. */
public final class MergedRunJournals {
  private static final Comparator<Finding> MOST_SEVERE_FIRST =
      Comparator.comparing(Finding::severity)
          .thenComparingInt(finding -> -finding.collateral().size())
          .thenComparingLong(finding -> -finding.bytes())
          .thenComparingInt(finding -> -finding.count());

  private static final String SUPPORTED_RUNNERS = "JUnit, TestNG, ScalaTest, MUnit or specs2";

  private static final Set<String> CRASH_KINDS =
      Set.of(
          KindIds.JVM_DIED,
          KindIds.TEST_FORK_DIED,
          KindIds.CONTAINER_OOM_KILL,
          KindIds.JVM_NATIVE_CRASH,
          KindIds.HEAP_SPACE,
          KindIds.HEAP_TOO_SMALL,
          KindIds.STOPPED_CONTEXT);

  private final RunDirectory run;
  private final String commandCause;
  private final Map<String, Finding> findings = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<JvmSummary> jvms = new ArrayList<>();
  private final List<TestResult> tests = new ArrayList<>();
  private final List<String> untrackedJvmIds = new ArrayList<>();
  private Settings settings = Settings.DEFAULTS;
  private boolean hasTestScopes;
  private boolean hasCrashedJvm;
  private boolean complete = true;

  /** If {@code interrupted}, an unfinished test is not reported as a crash. */
  public MergedRunJournals(RunDirectory run, boolean interrupted) throws IOException {
    this(run, interrupted, "no test ran.");
  }

  /** {@code commandCause} explains a run in which no process left any record. */
  public MergedRunJournals(RunDirectory run, boolean interrupted, String commandCause)
      throws IOException {
    this.run = run;
    this.commandCause = commandCause;
    tests.addAll(run.readSparklessTests());
    for (Journal journal : run.listJournals()) {
      JournalSummary summary = new JournalSummary(journal);
      summary.findings.values().forEach(this::addFinding);
      notes.addAll(summary.notes);
      tests.addAll(summary.tests);
      settings = settings.withOverrides(summary.settings);
      hasTestScopes |= !summary.tests.isEmpty() || !summary.openScopes.isEmpty();
      if (summary.jvm != null) {
        jvms.add(summary.jvm);
        boolean hasScope =
            summary.hasClosedScope || !summary.tests.isEmpty() || !summary.openScopes.isEmpty();
        // Under pytest, an xdist worker may get no test, and a restarted JVM may have none left.
        if (!hasScope && summary.jvm.tool() != BuildTool.PYTEST) {
          untrackedJvmIds.add(summary.id);
        }
      }
      if (!interrupted) {
        new JvmExitAnalyzer(summary, run.getBuildInfo().root())
            .findCrash()
            .ifPresent(crash -> addCrash(crash, summary));
      }
    }
    settings = run.overrideWithRunSettings(settings);
    if (settings.isEnabled(Setting.KEEP_WARM)
        && !jvms.isEmpty()
        && notes.stream().noneMatch(MergedRunJournals::isStartNote)) {
      notes.add(
          WarmJvmStateFile.COLD_START
              + "only PySpark's JVM, or one that a build tool forks, can be kept. In sbt, set Test / fork := true.");
    }
    getIncompleteReason(interrupted).ifPresent(this::markIncomplete);
  }

  private static boolean isStartNote(String note) {
    return note.startsWith(WarmJvmStateFile.WARM_START)
        || note.startsWith(WarmJvmStateFile.COLD_START);
  }

  /** The crash of JVM {@code pid}, for the failure message of the test that was running. */
  public static Optional<Finding> findCrash(RunDirectory run, long pid) throws IOException {
    return new JvmExitAnalyzer(new JournalSummary(run.openJournal(pid)), run.getBuildInfo().root())
        .findCrash();
  }

  /** The report directory, resolved against {@code root}. */
  public static Path resolveReportDirectory(Settings settings, Path root) {
    String configured = settings.getString(Setting.REPORT_DIR);
    return root.resolve(configured.isEmpty() ? ".stoker/report" : configured);
  }

  /**
   * Adds findings from the command's output, except a crash or overflow that a journal has
   * recorded.
   */
  public void addTriageFindings(List<Finding> triageFindings) {
    boolean crashed =
        hasCrashedJvm
            || findings.values().stream().anyMatch(finding -> CRASH_KINDS.contains(finding.kind()));
    boolean overflowed =
        findings.values().stream().anyMatch(MergedRunJournals::isStackOverflowErrorFinding);
    for (Finding finding : triageFindings) {
      // The runner has just printed the ordinary failures.
      if (!finding.kind().equals(KindIds.TEST_FAILURE)
          && !(crashed && CRASH_KINDS.contains(finding.kind()))
          && !(overflowed && isStackOverflowErrorFinding(finding))) {
        addFinding(finding);
      }
    }
  }

  /** Whether a JVM started Spark and opened no scope. */
  public boolean hasUntrackedJvm() {
    return !untrackedJvmIds.isEmpty();
  }

  /** Marks the run as incomplete if {@code modules} is not empty. */
  public void markIncompleteForUntrackedModules(List<String> modules) {
    if (!modules.isEmpty()) {
      markIncomplete(
          "Stoker did not track the tests of these modules: "
              + String.join(", ", modules)
              + ". A test JVM must be Java 17 or later, inherit JAVA_TOOL_OPTIONS, and run "
              + SUPPORTED_RUNNERS
              + ".");
    }
  }

  public Report report() {
    return new Report(
        Report.SCHEMA_VERSION,
        findings.values().stream().sorted(MOST_SEVERE_FIRST).toList(),
        List.copyOf(notes),
        complete,
        jvms,
        tests);
  }

  /** Writes the report. A relative report directory is resolved against {@code baseDirectory}. */
  public ReportPublisher.Outcome publish(Path baseDirectory) {
    return ReportPublisher.publish(
        report(), settings, resolveReportDirectory(settings, baseDirectory), System.getenv());
  }

  /** False for the warning about an overflow that the stack guard prevented. */
  private static boolean isStackOverflowErrorFinding(Finding finding) {
    return finding.kind().equals(KindIds.STACK_OVERFLOW) && finding.severity() == Severity.ERROR;
  }

  private void addFinding(Finding finding) {
    findings.merge(finding.fingerprint(), finding, Finding::mergeWith);
  }

  private void addCrash(Finding crash, JournalSummary crashedJvm) {
    addFinding(crash);
    hasCrashedJvm = true;
    String test = crash.test();
    if (test != null) {
      hasTestScopes = true;
      tests.add(new TestResult(test, crashedJvm.id, TestOutcome.FAILED, 0, 0, 0, 0));
    }
  }

  private void markIncomplete(String reason) {
    complete = false;
    notes.add(reason);
  }

  private Optional<String> getIncompleteReason(boolean interrupted) {
    if (interrupted) {
      return Optional.of("The run was interrupted.");
    } else if (!settings.isEnabled(Setting.ENABLED)) {
      return Optional.of("Stoker is disabled (" + Setting.ENABLED.key() + "=false).");
    } else if (jvms.isEmpty()) {
      return Optional.of("Stoker never attached: " + getNotAttachedReason());
    } else if (!hasTestScopes) {
      return Optional.of(
          "Stoker could not distinguish tests, so it did not check for leaks: "
              + getNoScopesReason());
    } else if (hasUntrackedJvm()) {
      return Optional.of(
          ("Stoker could not distinguish tests in %d of %d JVMs (process id %s): Spark ran there"
                  + " outside %s.")
              .formatted(
                  untrackedJvmIds.size(),
                  jvms.size(),
                  String.join(", ", untrackedJvmIds),
                  SUPPORTED_RUNNERS));
    }
    return Optional.empty();
  }

  private String getNoScopesReason() {
    if (run.hasPythonClient()) {
      return "Spark ran outside any test of pytest or unittest.";
    } else if (Files.exists(run.getSessionSnapshotFile(jvms.get(0).id()))) {
      return "Python did not load Stoker. Keep the inherited PYTHONPATH, as in PYTHONPATH=src:$PYTHONPATH.";
    }
    return "Spark ran outside " + SUPPORTED_RUNNERS + ".";
  }

  private String getNotAttachedReason() {
    if (Files.exists(run.getOldJavaMarker())) {
      return "a JVM was older than Java 17.";
    } else if (!notes.stream().allMatch(MergedRunJournals::isStartNote)) {
      return "see above.";
    } else if (Files.exists(run.getRemoteServerMarker())) {
      return "the tests used a Spark Connect server that they did not start. Stoker leaves such a server as it is.";
    }
    return tests.isEmpty()
        ? commandCause
        : ReportMessages.formatCountWithNoun(tests.size(), "test")
            + " ran without starting a Spark context.";
  }
}
