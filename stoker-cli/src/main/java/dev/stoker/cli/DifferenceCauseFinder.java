package dev.stoker.cli;

import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reruns a suite with some of Stoker's switches disabled, to find those that change an outcome. */
final class DifferenceCauseFinder {
  private final List<String> command;
  private final Settings settings;
  private final Path projectRoot;
  private final Path logDirectory;
  private final List<Setting> switches;
  private final Map<Set<Setting>, MeasuredRun> cachedRuns = new HashMap<>();
  private final List<Set<Setting>> causes = new ArrayList<>();

  DifferenceCauseFinder(
      List<String> command, Settings settings, Path projectRoot, Path logDirectory) {
    this.command = command;
    this.settings = settings;
    this.projectRoot = projectRoot;
    this.logDirectory = logDirectory;
    this.switches =
        Arrays.stream(Setting.values())
            .filter(
                setting ->
                    setting.role() != Setting.Role.GENERAL
                        && settings.isEnabled(setting)
                        && RunnerOptionValidator.isApplicable(setting, command.get(0)))
            .toList();
  }

  /** Returns a sentence that explains why {@code test} has different outcomes. */
  String describeCause(
      String test, Optional<TestOutcome> stockOutcome, Optional<TestOutcome> stokerOutcome) {
    if (!getCachedRunWithSwitchesDisabled(Set.of()).findOutcome(test).equals(stokerOutcome)) {
      return "Its outcome changed in a second run under Stoker, so it may be flaky.";
    }
    Predicate<Set<Setting>> removesDifference =
        disabled ->
            getCachedRunWithSwitchesDisabled(disabled).findOutcome(test).equals(stockOutcome);
    Set<Setting> cause = causes.stream().filter(removesDifference).findFirst().orElse(null);
    if (cause == null) {
      if (!removesDifference.test(Set.copyOf(switches))) {
        return "It also differs with every switch disabled. It may be flaky, or detect Stoker itself.";
      }
      cause = SwitchBisector.findMinimalSet(switches, removesDifference);
      causes.add(cause);
    }
    String flags =
        cause.stream()
            .sorted()
            .map(setting -> "--set " + setting.key() + "=false")
            .collect(Collectors.joining(" "));
    return "It has stock's outcome with " + flags;
  }

  private MeasuredRun getCachedRunWithSwitchesDisabled(Set<Setting> disabled) {
    return cachedRuns.computeIfAbsent(Set.copyOf(disabled), this::runWithSwitchesDisabled);
  }

  private MeasuredRun runWithSwitchesDisabled(Set<Setting> disabled) {
    System.err.println(
        "stoker: Running with "
            + disabled.size()
            + " of "
            + switches.size()
            + " switches disabled.");
    // These runs must not overwrite the first run's report, baseline or CI summary.
    Map<String, String> overrides = new HashMap<>();
    overrides.put(Setting.REPORT_DIR.key(), logDirectory.resolve("search-report").toString());
    overrides.put(Setting.WRITE_BASELINE.key(), "false");
    disabled.forEach(setting -> overrides.put(setting.key(), "false"));
    Map<String, String> environment = UserEnvironment.copy();
    environment.remove("GITHUB_STEP_SUMMARY");
    try {
      RunConfiguration configuration =
          RunConfiguration.forStoker(command, environment, settings.withOverrides(overrides));
      return MeasuredRun.execute(configuration.withName("search"), projectRoot, logDirectory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UsageException("Interrupted.");
    }
  }
}
