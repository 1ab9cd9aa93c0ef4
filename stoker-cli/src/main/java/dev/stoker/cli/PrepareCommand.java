package dev.stoker.cli;

import dev.stoker.core.CacheDirectory;
import dev.stoker.core.Processes;
import dev.stoker.core.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prepare",
    description =
        "Builds the class archives that earlier runs requested, for a CI cache or an image.")
final class PrepareCommand implements Callable<Integer> {
  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets spark.stoker.cacheDir.")
  private Map<String, String> explicitSettings = new HashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path directory =
        CacheDirectory.createSubdirectory(
            Settings.DEFAULTS.withOverrides(explicitSettings), CacheDirectory.CLASS_ARCHIVES);
    String agentJar =
        AgentEnvironmentConfigurer.getJarDirectory().resolve("stoker-agent.jar").toString();
    int status =
        new ProcessBuilder(
                Processes.getJavaExecutable(),
                "-cp",
                agentJar,
                "dev.stoker.agent.archive.ClassArchiveBuilder",
                directory.toString())
            .inheritIO()
            .start()
            .waitFor();
    try (Stream<Path> files = Files.list(directory)) {
      long archiveCount = files.filter(file -> file.toString().endsWith(".jsa")).count();
      System.out.println(
          archiveCount == 0
              ? "stoker: There is no class archive in "
                  + directory
                  + ". Run the tests with stoker run first."
              : "stoker: Class archives in " + directory + ": " + archiveCount + ".");
    }
    return status;
  }
}
