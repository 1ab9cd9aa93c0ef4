package dev.stoker.gradle;

import dev.stoker.cli.BuildPluginRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gradle.api.logging.Logging;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/** Holds the run of each executing test task. It is public because Gradle instantiates it. */
public abstract class TestRunService
    implements BuildService<BuildServiceParameters.None>, AutoCloseable {
  private final Map<String, BuildPluginRun> runsByTaskPath = new ConcurrentHashMap<>();

  void addRun(String taskPath, BuildPluginRun run) {
    runsByTaskPath.put(taskPath, run);
  }

  /** Logs the report of the task's run, if it has one. Returns whether it fails the build. */
  boolean finishRun(String taskPath) {
    BuildPluginRun run = runsByTaskPath.remove(taskPath);
    if (run == null) {
      return false;
    }
    try {
      BuildPluginRun.Result result = run.finish();
      if (!result.text().isEmpty()) {
        Logging.getLogger(TestRunService.class).quiet(result.text().stripTrailing());
      }
      return result.failsBuild();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A task with a failed test does not reach its last action. */
  @Override
  public void close() {
    List.copyOf(runsByTaskPath.keySet()).forEach(this::finishRun);
  }
}
