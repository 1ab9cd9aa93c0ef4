package dev.stoker.agent.command;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code -javaagent} option that a run appends to {@code JAVA_TOOL_OPTIONS}. */
public final class JavaAgentOption {
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  /** The option is quoted if it contains a space. */
  private static final Pattern IN_VARIABLE =
      Pattern.compile(
          "(?:^|\\s)(?:\"(-javaagent:[^\"]*stoker-agent\\.jar=[^\"]*)\""
              + "|(-javaagent:\\S*stoker-agent\\.jar=\\S*))");

  private JavaAgentOption() {}

  /** Whether {@code option}, one argument of a JVM, is this option. */
  public static boolean matches(String option) {
    return option.startsWith("-javaagent:") && option.contains("stoker-agent.jar=");
  }

  public static boolean isInJavaToolOptions(Map<String, String> environment) {
    return IN_VARIABLE.matcher(environment.getOrDefault(VARIABLE, "")).find();
  }

  /** Leaves only the user's options in the variable. Returns the removed option, unquoted. */
  public static Optional<String> removeFrom(Map<String, String> environment) {
    Matcher matcher = IN_VARIABLE.matcher(environment.getOrDefault(VARIABLE, ""));
    if (!matcher.find()) {
      return Optional.empty();
    }
    String option = matcher.group(1) == null ? matcher.group(2) : matcher.group(1);
    boolean first = matcher.start() == 0;
    String userOptions = first ? matcher.replaceAll("").stripLeading() : matcher.replaceAll("");
    if (userOptions.isEmpty()) {
      environment.remove(VARIABLE);
    } else {
      environment.put(VARIABLE, userOptions);
    }
    return Optional.of(option);
  }
}
