package dev.stoker.cli;

import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import dev.stoker.report.MergedRunJournals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that map to {@code spark.stoker.*} settings. */
final class SettingOptions {
  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets a spark.stoker.* setting.")
  private Map<String, String> explicitSettings = new LinkedHashMap<>();

  @Option(
      names = "--report-dir",
      paramLabel = "DIR",
      description = "The output directory of the report. Default: .stoker/report.")
  private @Nullable String reportDirectory;

  @Option(
      names = "--fail-on",
      paramLabel = "KIND[,KIND]",
      description = "Kinds of finding that make a passing run fail.")
  private @Nullable String failOn;

  @Option(
      names = "--like-production",
      description = "Keeps clean-up and reports, and disables every fast path and guard.")
  private boolean likeProduction;

  @Option(names = "--keep-warm", description = "Keeps the test JVM for the next run.")
  private boolean keepWarm;

  @Option(
      names = "--debug",
      description = "Serves the Spark UI, labels jobs by test, and pauses at the first failure.")
  private boolean debug;

  Settings toSettings() {
    Map<String, String> values = new LinkedHashMap<>(explicitSettings);
    if (likeProduction) {
      values.put(Setting.LIKE_PRODUCTION.key(), "true");
    }
    if (reportDirectory != null) {
      values.put(Setting.REPORT_DIR.key(), reportDirectory);
    }
    if (failOn != null) {
      values.put(Setting.FAIL_ON.key(), failOn);
    }
    if (keepWarm) {
      values.put(Setting.KEEP_WARM.key(), "true");
    }
    if (debug) {
      values.put(Setting.DEBUG.key(), "true");
    }
    return validate(values);
  }

  /** Rejects an invalid setting or an unwritable report directory before the tests start. */
  static Settings validate(Map<String, String> values) {
    values.keySet().forEach(Settings::getSetting);
    Settings settings = Settings.DEFAULTS.withOverrides(values);
    Path directory = MergedRunJournals.resolveReportDirectory(settings, Path.of(""));
    Path existingAncestor = directory.toAbsolutePath();
    while (!Files.exists(existingAncestor) && existingAncestor.getParent() != null) {
      existingAncestor = existingAncestor.getParent();
    }
    if (!Files.isDirectory(existingAncestor) || !Files.isWritable(existingAncestor)) {
      throw new UsageException(
          "Cannot write the report to %s: %s is not a writable directory. Choose another with --report-dir."
              .formatted(directory, existingAncestor));
    }
    return settings;
  }
}
