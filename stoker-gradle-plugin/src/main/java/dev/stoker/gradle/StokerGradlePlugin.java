package dev.stoker.gradle;

import dev.stoker.cli.BuildPluginRun;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.testing.Test;

/** Runs each test task of a project under Stoker. */
public final class StokerGradlePlugin implements Plugin<Project> {
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  @Override
  public void apply(Project project) {
    StokerExtension extension = project.getExtensions().create("stoker", StokerExtension.class);
    // Projects can load the plugin in different class loaders, so each has its own service.
    Provider<TestRunService> service =
        project
            .getGradle()
            .getSharedServices()
            .registerIfAbsent("stoker" + project.getPath(), TestRunService.class, spec -> {});
    MapProperty<String, String> settings =
        project.getObjects().mapProperty(String.class, String.class);
    settings.putAll(extension.getSettings());
    settings.putAll(
        BuildPluginRun.selectSettings(
            project.getProviders().systemPropertiesPrefixedBy("spark.stoker.").get()));
    File rootDirectory = project.getRootDir();
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            task -> {
              task.usesService(service);
              task.getInputs().property("stokerSettings", settings);
              task.getInputs()
                  .files(
                      settings.map(
                          values ->
                              values.containsKey("baseline")
                                  ? List.of(
                                      rootDirectory
                                          .toPath()
                                          .resolve(values.get("baseline"))
                                          .toFile())
                                  : List.of()));
              Provider<File> reportDirectory =
                  project
                      .getLayout()
                      .getBuildDirectory()
                      .dir("reports/stoker/" + task.getName())
                      .map(directory -> directory.getAsFile());
              task.doFirst(new BeginRun(service, settings, rootDirectory, reportDirectory));
              task.doLast(new FinishRun(service));
            });
  }

  private static final class BeginRun implements Action<Task> {
    private final Provider<TestRunService> service;
    private final Provider<Map<String, String>> settings;
    private final File rootDirectory;
    private final Provider<File> reportDirectory;

    BeginRun(
        Provider<TestRunService> service,
        Provider<Map<String, String>> settings,
        File rootDirectory,
        Provider<File> reportDirectory) {
      this.service = service;
      this.settings = settings;
      this.rootDirectory = rootDirectory;
      this.reportDirectory = reportDirectory;
    }

    @Override
    public void execute(Task task) {
      Map<String, String> values = new HashMap<>(settings.get());
      if (!BuildPluginRun.isNeeded(values)) {
        return;
      }
      values.putIfAbsent("reportDir", reportDirectory.get().getPath());
      Test test = (Test) task;
      try {
        BuildPluginRun run =
            BuildPluginRun.beginForGradle(
                StokerGradlePlugin.class,
                values,
                rootDirectory.toPath(),
                test.getMaxParallelForks(),
                test.getMaxHeapSize() != null);
        service.get().addRun(task.getPath(), run);
        test.environment(
            VARIABLE,
            run.appendAgentOption(test.getEnvironment().getOrDefault(VARIABLE, "").toString()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The task itself fails, so that the next build does not skip it as up to date. */
  private static final class FinishRun implements Action<Task> {
    private final Provider<TestRunService> service;

    FinishRun(Provider<TestRunService> service) {
      this.service = service;
    }

    @Override
    public void execute(Task task) {
      if (service.get().finishRun(task.getPath())) {
        throw new GradleException("Stoker's failOn setting fails the build.");
      }
    }
  }
}
