package dev.stoker.doctor.model;

import dev.stoker.core.memory.MemoryLimit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The machine and environment that the tests would run in.
 *
 * @param javaVersion the feature release of the JVM that runs Stoker, which the build also uses
 */
public record HostEnvironment(
    MemoryLimit memoryLimit, int coreCount, int javaVersion, Map<String, String> variables) {
  public static HostEnvironment detectCurrent() {
    return new HostEnvironment(
        MemoryLimit.ofThisMachine(),
        Runtime.getRuntime().availableProcessors(),
        Runtime.version().feature(),
        System.getenv());
  }

  /** Returns the values of the environment variables in {@code names} that are not blank. */
  public List<TextSpan> readEnvironmentVariables(String... names) {
    return Stream.of(names)
        .filter(name -> !variables.getOrDefault(name, "").isBlank())
        .map(name -> TextSpan.ofNonFileText(name, variables.getOrDefault(name, "")))
        .toList();
  }

  /** Returns every source of a new JVM's options, lowest precedence first. */
  public List<TextSpan> collectJvmOptions(List<TextSpan> commandLineOptions) {
    return Stream.of(
            readEnvironmentVariables("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"),
            commandLineOptions,
            readEnvironmentVariables("_JAVA_OPTIONS"))
        .flatMap(List::stream)
        .toList();
  }
}
