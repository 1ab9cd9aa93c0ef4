package dev.stoker.triage.model;

import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * A test's name. Each runner formats it differently on the console and in XML.
 *
 * @param matchKey the part that all formats share
 * @param suiteName the simple name of a JVM test's outermost class; empty for pytest
 */
public record TestName(String displayName, String matchKey, String suiteName) {
  private static final Pattern PARAMETER_TYPES = Pattern.compile("\\([\\w, .\\[\\]]*\\)");

  /** Parses {@code tests/test_a.py::Orders::test_b[1]}, or a heading's {@code Orders.test_b[1]}. */
  public static TestName fromPytestId(String nodeId) {
    int extensionStart = nodeId.indexOf(".py::");
    String nameInModule =
        extensionStart < 0 ? nodeId : nodeId.substring(extensionStart + ".py::".length());
    return new TestName(nodeId, nameInModule.replace("::", "."), "");
  }

  /** Parses the XML attributes {@code tests.test_a.Orders} and {@code test_b[1]}. */
  public static TestName fromPytestXml(String className, String name) {
    if (className.isEmpty()) {
      return fromPytestId(name.replace('.', '/') + ".py"); // A module with a collection error.
    }
    String[] segments = className.split("\\.", -1);
    int firstClassIndex = segments.length;
    while (firstClassIndex > 1
        && !segments[firstClassIndex - 1].isEmpty()
        && Character.isUpperCase(segments[firstClassIndex - 1].charAt(0))) {
      firstClassIndex--;
    }
    StringBuilder nodeId =
        new StringBuilder(String.join("/", Arrays.copyOf(segments, firstClassIndex)) + ".py");
    for (int i = firstClassIndex; i < segments.length; i++) {
      nodeId.append("::").append(segments[i]);
    }
    return fromPytestId(nodeId + "::" + name);
  }

  /** An empty {@code methodName} names the whole class. */
  public static TestName fromJvmMethod(String className, String methodName) {
    String simpleName = className.substring(className.lastIndexOf('.') + 1);
    String suiteName =
        simpleName.indexOf('$') > 0 ? simpleName.substring(0, simpleName.indexOf('$')) : simpleName;
    String name =
        methodName.endsWith("()") ? methodName.substring(0, methodName.length() - 2) : methodName;
    String displayName = name.isEmpty() ? className : className + "." + name;
    return new TestName(
        displayName, suiteName + "." + PARAMETER_TYPES.matcher(name).replaceAll(""), suiteName);
  }

  public static TestName fromJvmClass(String className) {
    return fromJvmMethod(className, "");
  }

  /** Gradle and JUnit 4 use these method names for a failure outside any test method. */
  public static boolean isClassLevelPlaceholder(String methodName) {
    return methodName.equals("initializationError") || methodName.equals("executionError");
  }

  /** pytest reports a collection error under the module's path. */
  public boolean isPythonModule() {
    return suiteName.isEmpty() && displayName.endsWith(".py") && !displayName.contains("::");
  }
}
