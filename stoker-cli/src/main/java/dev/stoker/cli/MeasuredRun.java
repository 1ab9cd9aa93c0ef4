package dev.stoker.cli;

import dev.stoker.core.OutputDirectory;
import dev.stoker.core.TempDirectory;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.UsageException;
import dev.stoker.triage.TestOutcomeReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One finished run of a configuration. {@code peakBytes} is 0 except on Linux. */
record MeasuredRun(
    int status, Duration time, long peakBytes, Map<String, TestOutcome> outcomes, Path log) {
  static MeasuredRun execute(RunConfiguration configuration, Path projectRoot, Path logDirectory)
      throws IOException, InterruptedException {
    Path log = OutputDirectory.create(logDirectory).resolve(configuration.name() + ".log");
    try (TempDirectory scratch = new TempDirectory(TempDirectory.getSystemTempDirectory())) {
      Path pytestXml = scratch.path().resolve("pytest.xml");
      String option = PythonLoaderInstaller.quoteArgument("--junitxml=" + pytestXml);
      ProcessBuilder builder =
          new ProcessBuilder(configuration.command()).directory(projectRoot.toFile());
      builder.redirectErrorStream(true).redirectOutput(log.toFile());
      builder.redirectInput(Path.of("/dev/null").toFile());
      builder.environment().clear();
      builder
          .environment()
          .putAll(configuration.withAppendedVariable("PYTEST_ADDOPTS", " ", option).environment());
      JunitXmlCollector junitXml =
          new JunitXmlCollector(projectRoot, configuration.command(), List.of(pytestXml));

      long startNanos = System.nanoTime();
      TestProcess testProcess = new TestProcess(builder);
      Thread shutdownHook = new Thread(testProcess::interrupt);
      Runtime.getRuntime().addShutdownHook(shutdownHook);
      ProcessTreeMemorySampler sampler = new ProcessTreeMemorySampler(testProcess.getHandle());
      int status = testProcess.awaitExit();
      Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
      // After a signal this throws, so that no further run starts.
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException shuttingDown) {
        throw new UsageException("Interrupted.");
      }
      long peakBytes = sampler.getPeakBytes();
      // PySpark's JVM exits shortly after Python does, and must not slow the next run.
      TestProcess.awaitTermination(sampler.getLastProcesses(), Duration.ofSeconds(3));
      return new MeasuredRun(
          status,
          time,
          peakBytes,
          TestOutcomeReader.readOutcomes(junitXml.collectWrittenFiles()),
          log);
    }
  }

  /** Empty if this run did not report {@code test}. */
  Optional<TestOutcome> findOutcome(String test) {
    return Optional.ofNullable(outcomes.get(test));
  }
}
