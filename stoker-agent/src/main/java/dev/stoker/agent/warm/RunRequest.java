package dev.stoker.agent.warm;

import java.util.List;
import java.util.Map;

/**
 * The run that a fork asks the warm JVM to perform in its place.
 *
 * @param properties the system properties that differ between forks with equal JVM options
 * @param launchInputs see {@link LaunchInputs}
 */
record RunRequest(
    long clientPid,
    String runDirectory,
    String classPath,
    String mainClass,
    List<String> arguments,
    Map<String, String> properties,
    Map<String, String> environment,
    Map<String, String> launchInputs) {}
