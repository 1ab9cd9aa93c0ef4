package dev.stoker.cli;

import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import dev.stoker.report.TestNameRedactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description =
        "Runs a suite with and without Stoker, and shows the time saved and what differs.",
    customSynopsis = "stoker compare [OPTIONS] -- COMMAND...",
    footer = "%nExits with 0 if every test has the same outcome, 1 if not, and 2 if no test ran.")
final class CompareCommand implements Callable<Integer> {
  @Mixin private SettingOptions options = new SettingOptions();

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each side. Default: 1.")
  private int iterationCount = 1;

  @Option(names = "--no-search", description = "Does not rerun to find a difference's switch.")
  private boolean noSearch;

  @Parameters(paramLabel = "COMMAND", description = "The command that runs the tests.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (command.isEmpty()) {
      throw new UsageException("No command to run. For example: stoker compare -- mvn test");
    }
    if (iterationCount < 1) {
      throw new UsageException("--rounds must be at least 1, got " + iterationCount + ".");
    }
    Settings settings = options.toSettings();
    RunnerOptionValidator.validate(settings, command.get(0));
    Path projectRoot = Path.of("").toAbsolutePath();
    Path logDirectory = projectRoot.resolve(".stoker/compare");
    RunConfiguration stoker = RunConfiguration.forStoker(command, UserEnvironment.copy(), settings);
    RunConfiguration stock = RunConfiguration.forStock(command, UserEnvironment.copy());
    SuiteRunComparator comparison = new SuiteRunComparator(projectRoot, logDirectory, System.err);
    for (int iteration = 0; iteration < iterationCount; iteration++) {
      // Stoker runs first, so that compiling and cold caches never count as time saved.
      comparison.runEachConfigurationOnce(List.of(stoker, stock));
      comparison.throwIfRunReportedNoTests(stock.name());
    }
    System.out.print(comparison.formatTimeAndMemoryTable(stoker.name()));
    if (haveSameResults(comparison)) {
      double savedSeconds =
          comparison.getMedianSeconds(stock.name()) - comparison.getMedianSeconds(stoker.name());
      String verb = savedSeconds < 0 ? "cost" : "saved";
      System.out.println(
          SuiteRunComparator.format("\nStoker %s %.1f s.", verb, Math.abs(savedSeconds)));
      System.out.println("Every test has the same outcome.");
      return 0;
    }
    System.out.println("\nThe runs ended differently, so their times are not comparable.");
    printDifferences(
        comparison, new DifferenceCauseFinder(command, settings, projectRoot, logDirectory));
    return 1;
  }

  private static boolean haveSameResults(SuiteRunComparator comparison) {
    return comparison.findTestsWithDifferingOutcomes().isEmpty()
        && comparison.getFirstRun("stock").status() == comparison.getFirstRun("stoker").status();
  }

  private void printDifferences(SuiteRunComparator comparison, DifferenceCauseFinder causeFinder) {
    Map<String, String> differences = comparison.findTestsWithDifferingOutcomes();
    MeasuredRun stock = comparison.getFirstRun("stock");
    MeasuredRun stoker = comparison.getFirstRun("stoker");

    if (stock.status() != stoker.status()) {
      System.out.println(
          "The status was "
              + stock.status()
              + " on stock and "
              + stoker.status()
              + " under Stoker.");
    }
    System.out.println(
        "Tests that differ: " + differences.size() + ". The output is in .stoker/compare.");
    TestNameRedactor testNames = new TestNameRedactor();
    differences.forEach(
        (test, outcomes) -> {
          System.out.println(
              "\n" + testNames.redact(test).replaceAll("\\p{Cntrl}", " ") + ": " + outcomes);
          if (comparison.getDistinctOutcomes("stock", test).size() > 1
              || comparison.getDistinctOutcomes("stoker", test).size() > 1) {
            System.out.println("  Its outcome varies between runs, so it is flaky.");
          } else if (!noSearch) {
            System.out.println(
                "  "
                    + causeFinder.describeCause(
                        test, stock.findOutcome(test), stoker.findOutcome(test)));
          }
        });
  }
}
