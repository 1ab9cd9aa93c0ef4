package dev.stoker.cli;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import java.util.EnumSet;
import java.util.Set;

/** Rejects the options that have no effect on the runner that a command starts. */
final class RunnerOptionValidator {
  private static final Set<Setting> PYTHON_SETTINGS =
      EnumSet.of(
          Setting.WORKER_SETUP,
          Setting.READABLE_ERRORS,
          Setting.GC_THRASHING_SECONDS,
          Setting.MAX_RESTARTS,
          Setting.LAUNCH,
          Setting.LOCAL_ROWS,
          Setting.PY4J_LOOKUPS,
          Setting.PY4J_LISTS,
          Setting.PY4J_RELEASES,
          Setting.COLUMN_ORIGINS,
          Setting.LAZY_PANDAS,
          Setting.PYTHON_STOP,
          Setting.WORKER_IMPORTS,
          Setting.WORKER_TASKS);

  private RunnerOptionValidator() {}

  /** True if {@code executable} is a script or a wrapper, whose runner is not known. */
  static boolean isApplicable(Setting setting, String executable) {
    if (setting == Setting.KEEP_WARM) {
      return !executable.matches("(.*/)?(spark-submit|java)");
    }
    return !PYTHON_SETTINGS.contains(setting) || !BuildTool.ofExecutable(executable).isJvmBuild();
  }

  static void validate(Settings settings, String executable) {
    for (String key : settings.getExplicitValues().keySet()) {
      Setting setting = Settings.getSetting(key);
      if (!isApplicable(setting, executable)) {
        String requirement =
            setting == Setting.KEEP_WARM
                ? "a JVM that Python starts, or that Maven, Gradle or sbt forks"
                : "PySpark";
        throw new UsageException(
            "%s does not apply to %s: it is for %s.".formatted(key, executable, requirement));
      }
    }
  }
}
