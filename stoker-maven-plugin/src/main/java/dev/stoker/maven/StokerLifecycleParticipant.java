package dev.stoker.maven;

import dev.stoker.cli.BuildPluginRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/** Adds the agent to every test fork of a build, and reports once when the build ends. */
public final class StokerLifecycleParticipant extends AbstractMavenLifecycleParticipant {
  private static final Set<String> TEST_PLUGINS =
      Set.of("maven-surefire-plugin", "maven-failsafe-plugin", "scalatest-maven-plugin");
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  private @Nullable BuildPluginRun run;

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    Map<String, String> settings = readSettings(session);
    if (!BuildPluginRun.isNeeded(settings)) {
      return;
    }
    List<String> arguments =
        new ArrayList<>(
            List.of("-T", String.valueOf(session.getRequest().getDegreeOfConcurrency())));
    session.getUserProperties().forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    session.getRequest().getActiveProfiles().forEach(profile -> arguments.add("-P" + profile));
    BuildPluginRun newRun;
    try {
      newRun =
          BuildPluginRun.beginForMaven(
              getClass(), settings, Path.of(session.getExecutionRootDirectory()), arguments);
    } catch (IOException | RuntimeException e) {
      throw new MavenExecutionException("stoker: " + e.getMessage(), e);
    }
    run = newRun;
    for (MavenProject project : session.getProjects()) {
      for (Plugin plugin : project.getBuildPlugins()) {
        if (TEST_PLUGINS.contains(plugin.getArtifactId())) {
          // Maven has already copied the plugin's configuration to each execution.
          addAgent(plugin, newRun);
          plugin.getExecutions().forEach(execution -> addAgent(execution, newRun));
        }
      }
    }
  }

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    BuildPluginRun endedRun = run;
    run = null;
    if (endedRun == null) {
      return;
    }
    try {
      BuildPluginRun.Result result = endedRun.finish();
      System.out.print(result.text());
      if (result.failsBuild()) {
        throw new MavenExecutionException(
            "Stoker's failOn setting fails the build.", session.getRequest().getPom());
      }
    } catch (IOException e) {
      throw new MavenExecutionException("stoker: " + e.getMessage(), e);
    }
  }

  /** The command line overrides the configuration of the first project that declares the plugin. */
  private static Map<String, String> readSettings(MavenSession session) {
    Map<String, String> settings = new HashMap<>();
    session.getProjects().stream()
        .map(project -> project.getPlugin("dev.stoker:stoker-maven-plugin"))
        .filter(Objects::nonNull)
        .findFirst()
        .map(plugin -> (Xpp3Dom) plugin.getConfiguration())
        .ifPresent(
            configuration -> {
              for (Xpp3Dom setting : configuration.getChildren()) {
                settings.put(setting.getName(), Objects.toString(setting.getValue(), ""));
              }
            });
    settings.putAll(BuildPluginRun.selectSettings(session.getUserProperties()));
    return settings;
  }

  private static void addAgent(ConfigurationContainer container, BuildPluginRun run) {
    // A copy, since modules can share the object that they inherit.
    Xpp3Dom configuration =
        container.getConfiguration() instanceof Xpp3Dom declared
            ? new Xpp3Dom(declared)
            : new Xpp3Dom("configuration");
    Xpp3Dom variable =
        getOrAddChild(getOrAddChild(configuration, "environmentVariables"), VARIABLE);
    String inheritedOptions = System.getenv().getOrDefault(VARIABLE, "");
    variable.setValue(
        run.appendAgentOption(Objects.toString(variable.getValue(), inheritedOptions)));
    container.setConfiguration(configuration);
  }

  private static Xpp3Dom getOrAddChild(Xpp3Dom parent, String name) {
    if (parent.getChild(name) == null) {
      parent.addChild(new Xpp3Dom(name));
    }
    return parent.getChild(name);
  }
}
