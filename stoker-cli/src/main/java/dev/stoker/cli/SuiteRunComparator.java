package dev.stoker.cli;

import dev.stoker.core.Bytes;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs one suite in several configurations, and compares their times and test outcomes. */
public final class SuiteRunComparator {
  private final Path projectRoot;
  private final Path logDirectory;
  private final PrintStream progress;
  private final Map<String, List<MeasuredRun>> runsByName = new LinkedHashMap<>();

  /** Each configuration's latest output is written to {@code logDirectory}. */
  public SuiteRunComparator(Path projectRoot, Path logDirectory, PrintStream progress) {
    this.projectRoot = projectRoot;
    this.logDirectory = logDirectory;
    this.progress = progress;
  }

  /** Runs each configuration once. Calling this repeatedly interleaves them. */
  public void runEachConfigurationOnce(List<RunConfiguration> configurations)
      throws IOException, InterruptedException {
    for (RunConfiguration configuration : configurations) {
      MeasuredRun run = MeasuredRun.execute(configuration, projectRoot, logDirectory);
      runsByName.computeIfAbsent(configuration.name(), name -> new ArrayList<>()).add(run);
      progress.println(
          format(
              "stoker: The %s run took %.1f s.",
              configuration.name(), run.time().toMillis() / 1e3));
    }
  }

  /**
   * One row for each configuration: its median time, and the ratio to that of {@code
   * referenceName}.
   */
  public String formatTimeAndMemoryTable(String referenceName) {
    String rowFormat = "%-12s %9s %10s %12s  %s\n";
    StringBuilder table =
        new StringBuilder(format(rowFormat, "", "time", "ratio", "peak memory", "tests"));
    runsByName.forEach(
        (name, runs) -> {
          long peakBytes = runs.stream().mapToLong(MeasuredRun::peakBytes).max().orElse(0);
          table.append(
              format(
                  rowFormat,
                  name,
                  format("%.1f s", getMedianSeconds(name)),
                  format("%.2fx", getMedianSeconds(name) / getMedianSeconds(referenceName)),
                  peakBytes == 0 ? "-" : Bytes.formatSize(peakBytes),
                  formatOutcomeCounts(getFirstRun(name))));
        });
    return table.toString();
  }

  /** Maps each test whose outcome varies between runs to a description of its outcomes. */
  public Map<String, String> findTestsWithDifferingOutcomes() {
    Set<String> tests = new LinkedHashSet<>();
    runsByName.values().forEach(runs -> runs.forEach(run -> tests.addAll(run.outcomes().keySet())));
    Map<String, String> differences = new LinkedHashMap<>();
    for (String test : tests) {
      Set<Optional<TestOutcome>> distinctOutcomes = new LinkedHashSet<>();
      List<String> descriptions = new ArrayList<>();
      for (String name : runsByName.keySet()) {
        distinctOutcomes.addAll(getDistinctOutcomes(name, test));
        descriptions.add(name + " " + formatOutcomes(getDistinctOutcomes(name, test)));
      }
      if (distinctOutcomes.size() > 1) {
        differences.put(test, String.join(", ", descriptions));
      }
    }
    return differences;
  }

  /** Whether every test has the same outcomes in these two configurations. */
  public boolean haveSameOutcomes(String firstName, String secondName) {
    return findTestsWithDifferingOutcomes().keySet().stream()
        .allMatch(
            test ->
                getDistinctOutcomes(firstName, test).equals(getDistinctOutcomes(secondName, test)));
  }

  /** Throws if a run of {@code name} reported no test, since two empty runs would compare equal. */
  public void throwIfRunReportedNoTests(String name) {
    for (MeasuredRun run : getRuns(name)) {
      if (run.outcomes().isEmpty()) {
        throw new UsageException(
            format(
                "The %s run ended with status %d and wrote no JUnit XML with a test in it. See %s."
                    + " A build that skips unchanged tests needs an option to run them, as in"
                    + " `gradle test --rerun`. ScalaTest under Maven needs -Djunitxml=. to write it.",
                name, run.status(), run.log()));
      }
    }
  }

  double getMedianSeconds(String name) {
    long[] millis =
        getRuns(name).stream().mapToLong(run -> run.time().toMillis()).sorted().toArray();
    return (millis[(millis.length - 1) / 2] + millis[millis.length / 2]) / 2e3;
  }

  MeasuredRun getFirstRun(String name) {
    return getRuns(name).get(0);
  }

  List<Optional<TestOutcome>> getDistinctOutcomes(String name, String test) {
    return getRuns(name).stream().map(run -> run.findOutcome(test)).distinct().toList();
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  private List<MeasuredRun> getRuns(String name) {
    return Objects.requireNonNull(runsByName.get(name));
  }

  private static String formatOutcomes(List<Optional<TestOutcome>> outcomes) {
    return outcomes.stream()
        .map(outcome -> outcome.map(TestOutcome::toString).orElse("not run"))
        .collect(Collectors.joining(" and "));
  }

  private static String formatOutcomeCounts(MeasuredRun run) {
    var outcomes = run.outcomes().values();
    return outcomes.stream()
        .distinct()
        .sorted()
        .map(outcome -> Collections.frequency(outcomes, outcome) + " " + outcome)
        .collect(Collectors.joining(", "));
  }
}
