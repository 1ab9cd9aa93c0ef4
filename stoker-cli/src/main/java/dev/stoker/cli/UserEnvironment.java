package dev.stoker.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The environment as the user set it. In an ASCII locale a JVM corrupts non-ASCII arguments and
 * paths, so the launchers start this JVM with {@code LC_ALL=C.UTF-8} and pass the user's own values
 * in the system property {@code stoker.userLocale}, as {@code LC_ALL=value LC_CTYPE=value}.
 */
final class UserEnvironment {
  private static final String LOCALE_PROPERTY = "stoker.userLocale";

  private UserEnvironment() {}

  static Map<String, String> copy() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    restoreLocale(environment);
    return environment;
  }

  static void restoreLocale(Map<String, String> environment) {
    String assignments = System.getProperty(LOCALE_PROPERTY);
    if (assignments != null) {
      environment.remove("LC_ALL");
      environment.remove("LC_CTYPE");
      for (String assignment : assignments.split(" ", -1)) {
        String[] nameAndValue = assignment.split("=", 2);
        if (nameAndValue.length == 2) {
          environment.put(nameAndValue[0], nameAndValue[1]);
        }
      }
    }
  }

  /** Repeats the launcher's override for a child JVM that runs Stoker's own command line. */
  static void forceUtf8LocaleForChildJvm(List<String> jvmCommand, Map<String, String> environment) {
    String assignments = System.getProperty(LOCALE_PROPERTY);
    if (assignments != null) {
      jvmCommand.add("-D" + LOCALE_PROPERTY + "=" + assignments);
      environment.put("LC_ALL", "C.UTF-8");
    }
  }
}
