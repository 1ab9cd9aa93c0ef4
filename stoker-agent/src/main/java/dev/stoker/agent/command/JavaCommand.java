package dev.stoker.agent.command;

import dev.stoker.bridge.JdkPrivateMemberAccess;
import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A parsed {@code java} command line.
 *
 * @param arguments the command line, starting with the executable
 * @param jvmOptions the JVM's options from every source
 * @param classPath as the JVM would report it, with wildcards expanded
 * @param mainIndex the index of the argument that names the main class, or of {@code -jar}
 */
public record JavaCommand(
    List<String> arguments, List<String> jvmOptions, String classPath, int mainIndex) {
  /** The environment variables from which a JVM reads options. */
  public static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path");
  private static final Set<String> OPTIONS_WITH_VALUE =
      Set.of(
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--patch-module",
          "--limit-modules",
          "--add-modules",
          "--add-opens",
          "--add-exports",
          "--add-reads",
          "--enable-native-access");

  /** Unlike {@code RuntimeMXBean}, this loads no class that the agent has yet to patch. */
  public static List<String> getCurrentJvmOptions() {
    try {
      Method getter = Class.forName("jdk.internal.misc.VM").getMethod("getRuntimeArguments");
      return List.of((String[]) JdkPrivateMemberAccess.makeAccessible(getter).invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM does not report its options.", e);
    }
  }

  /** The command that started this JVM, with the options from its argument files. */
  public static JavaCommand ofCurrentJvm(List<String> arguments) {
    List<String> jvmOptions = getCurrentJvmOptions();
    return new JavaCommand(
        arguments,
        jvmOptions,
        System.getProperty("java.class.path"),
        findMainClassArgumentIndex(arguments));
  }

  /** Parses a command that will run in this JVM's environment. */
  public static JavaCommand parse(List<String> arguments) {
    int mainIndex = findMainClassArgumentIndex(arguments);
    List<String> jvmOptions = new ArrayList<>(arguments.subList(1, mainIndex));
    for (String name : OPTION_VARIABLES) {
      jvmOptions.addAll(
          List.of(System.getenv().getOrDefault(name, "").split("(^|\\s)[\"']?(?=[-@])")));
    }
    String classPath = "";
    for (int i = 1; i + 1 < mainIndex; i++) {
      if (CLASS_PATH_OPTIONS.contains(arguments.get(i))) {
        classPath = expandWildcards(arguments.get(i + 1));
      }
    }
    return new JavaCommand(arguments, jvmOptions, classPath, mainIndex);
  }

  /** Whether an option's name has one of the fragments. True if an options file could hide one. */
  public boolean mayContainOption(String... fragments) {
    for (String option : jvmOptions) {
      if (option.startsWith("@")
          || option.startsWith("-XX:Flags=")
          || option.startsWith("-XX:VMOptionsFile=")) {
        return true;
      }
      boolean extendedOption = option.startsWith("-X") || option.startsWith("--");
      for (String fragment : fragments) {
        if (option.startsWith(fragment)
            || (extendedOption && option.split("=", 2)[0].contains(fragment))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns {@code arguments.size()} if there is no main class and no {@code -jar}. */
  public static int findMainClassArgumentIndex(List<String> arguments) {
    int i = 1;
    for (; i < arguments.size(); i++) {
      String argument = arguments.get(i);
      if (CLASS_PATH_OPTIONS.contains(argument) || OPTIONS_WITH_VALUE.contains(argument)) {
        i++;
      } else if (argument.equals("-jar")
          || !(argument.startsWith("-") || argument.startsWith("@"))) {
        break;
      }
    }
    return Math.min(i, arguments.size());
  }

  /** Like the {@code java} launcher, this keeps the order of the directory listing. */
  private static String expandWildcards(String classPath) {
    List<String> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      int sizeBefore = entries.size();
      if (entry.equals("*") || entry.endsWith("/*")) {
        String directory = entry.substring(0, entry.length() - 1);
        String[] names = new File(directory.isEmpty() ? "." : directory).list();
        for (String name : names == null ? new String[0] : names) {
          if (name.endsWith(".jar") || name.endsWith(".JAR")) {
            entries.add(directory + name);
          }
        }
      }
      if (entries.size() == sizeBefore) {
        entries.add(entry);
      }
    }
    return String.join(File.pathSeparator, entries);
  }
}
