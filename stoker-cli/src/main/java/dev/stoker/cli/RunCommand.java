package dev.stoker.cli;

import dev.stoker.core.BuildTool;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Settings;
import dev.stoker.core.TempDirectory;
import dev.stoker.core.UsageException;
import dev.stoker.doctor.TestJvmSummary;
import dev.stoker.report.MergedRunJournals;
import dev.stoker.report.ReportPublisher;
import dev.stoker.triage.Triage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs an unedited test suite or Spark job under Stoker.",
    customSynopsis = "stoker run [OPTIONS] -- COMMAND...",
    footer =
        "%nExits with the command's status, or 1 if that is 0 and --fail-on is given"
            + " for a run that has such a finding or is incomplete.")
final class RunCommand implements Callable<Integer> {
  /** The statuses of a command that SIGHUP, SIGINT or SIGTERM ended. */
  private static final Set<Integer> TERMINATION_STATUSES = Set.of(128 + 1, 128 + 2, 128 + 15);

  @Mixin private SettingOptions options = new SettingOptions();

  @Parameters(paramLabel = "COMMAND", description = "The command that runs the tests.")
  private List<String> command = new ArrayList<>();

  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
  private volatile boolean interrupted;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (command.isEmpty()) {
      throw new UsageException("No command to run. For example: stoker run -- mvn test");
    }
    Settings settings = options.toSettings();
    RunnerOptionValidator.validate(settings, command.get(0));
    Path projectRoot = Path.of("").toAbsolutePath();
    TestJvmSummary workers = TestJvmSummary.detect(projectRoot, command);
    var build =
        new RunDirectory.BuildInfo(
            projectRoot, workers.tool(), workers.jvmCount(), workers.isHeapSet());
    try (TempDirectory scratch = new TempDirectory(TempDirectory.getSystemTempDirectory())) {
      return runAndReport(RunDirectory.create(scratch.path(), settings, build), projectRoot);
    } finally {
      TempDirectory.deleteAbandoned(TempDirectory.getSystemTempDirectory());
      finished.complete(true);
    }
  }

  private int runAndReport(RunDirectory run, Path projectRoot)
      throws IOException, InterruptedException {
    TestProcess testProcess = new TestProcess(command, run);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> interruptTestsAndAwaitReport(testProcess, run)));
    Triage triage = new Triage();
    NotAttachedCauseFinder causeFinder = new NotAttachedCauseFinder(command);
    testProcess.forwardOutput(List.of(triage.openLogSink("output"), causeFinder));
    JunitXmlCollector junitXml =
        run.getBuildInfo().tool().isJvmBuild()
            ? new JunitXmlCollector(projectRoot, List.of(), List.of())
            : null;
    ReportPublisher.preloadClasses();
    int status = testProcess.awaitExit();
    // Reloads the run directory, for the properties that the pytest plugin has written.
    RunDirectory endedRun = new RunDirectory(run.path());
    // Any other command may be the test JVM itself, for which the signal is the finding.
    boolean wasInterrupted =
        interrupted
            || (TERMINATION_STATUSES.contains(status)
                && endedRun.getBuildInfo().tool() != BuildTool.UNKNOWN);
    List<Path> xmlFiles =
        junitXml == null || wasInterrupted ? List.of() : junitXml.collectWrittenFiles();
    MergedRunJournals result =
        new MergedRunJournals(
            endedRun,
            wasInterrupted,
            causeFinder.describeCause(status, UntrackedModuleFinder.hasTestReport(xmlFiles)));
    UntrackedModuleFinder.markUntrackedModules(result, projectRoot, xmlFiles);
    if (status != 0 && !wasInterrupted) {
      result.addTriageFindings(triage.computeFindings());
    }
    ReportPublisher.Outcome outcome = result.publish(projectRoot);
    System.out.print(outcome.text());
    testProcess.awaitOrKillTestJvms(run);
    return status == 0 && outcome.failsRun() ? 1 : status;
  }

  private void interruptTestsAndAwaitReport(TestProcess testProcess, RunDirectory run) {
    if (!finished.isDone()) {
      interrupted = true;
      run.getInterruptMarker().toFile().mkdir();
      testProcess.interrupt();
      finished.join();
    }
  }
}
