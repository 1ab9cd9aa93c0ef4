package dev.stoker.report;

import dev.stoker.core.Redaction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks the arguments in the name of a parameterized test. A name such as {@code
 * test_login[app-hunter2]} omits the parameters' names, so they are read from the test's source.
 */
public final class TestNameRedactor {
  private static final Pattern ARGUMENTS_START = Pattern.compile("[\\[( ]");
  private static final Pattern INDEX_ONLY = Pattern.compile("\\[\\d*+]");
  private static final Pattern IDENTIFIER = Pattern.compile("\\w++");
  private static final Pattern DECLARED_VARIABLE =
      Pattern.compile("(?:String|char\\[]) (\\w++)|(\\w++): String");

  private final SourceFileReader sources;
  private final Map<String, Boolean> hasSecretParameterByTest = new HashMap<>();
  private final Map<String, Integer> caseCountByTest = new HashMap<>();
  private final Map<String, String> maskedNames = new LinkedHashMap<>();

  /** Reads tests' source under the working directory. */
  public TestNameRedactor() {
    this(SourceFileReader.ofWorkingDirectory());
  }

  TestNameRedactor(SourceFileReader sources) {
    this.sources = sources;
  }

  /** Distinct names stay distinct: masked cases of one test are numbered. */
  public String redact(String name) {
    // Only arguments can hold a secret, and "test_token.py::test_a" would look like one.
    Matcher argumentsStart = ARGUMENTS_START.matcher(name);
    int split = argumentsStart.find() ? argumentsStart.start() : name.length();
    int bracket = name.indexOf('[');
    if (bracket >= 0
        && mayHaveSecretArguments(name.substring(0, bracket), name.substring(bracket))) {
      return maskedNames.computeIfAbsent(name, unused -> maskArguments(name.substring(0, bracket)));
    }
    return name.substring(0, split) + Redaction.clean(name.substring(split));
  }

  /** Replaces each name that {@link #redact} has masked so far. */
  String maskKnownTestNamesInText(String text) {
    String replaced = text;
    for (Map.Entry<String, String> name : maskedNames.entrySet()) {
      replaced = replaced.replace(name.getKey(), name.getValue());
    }
    return replaced;
  }

  private String maskArguments(String test) {
    return test + "[" + Redaction.MASK + " " + caseCountByTest.merge(test, 1, Integer::sum) + "]";
  }

  private boolean mayHaveSecretArguments(String test, String arguments) {
    if (arguments.startsWith("[" + Redaction.MASK)) {
      return false;
    }
    // A key and its value, as in [spark.db.password-hunter2].
    List<String> values = Arrays.asList(arguments.split("-"));
    if (values.subList(0, values.size() - 1).stream().anyMatch(Redaction::isSecretName)) {
      return true;
    }
    boolean isJUnitIndex = !test.contains("::") && INDEX_ONLY.matcher(arguments).lookingAt();
    return !isJUnitIndex
        && hasSecretParameterByTest.computeIfAbsent(test, this::hasSecretParameter);
  }

  private boolean hasSecretParameter(String test) {
    int fileEnd = test.indexOf(".py::");
    if (fileEnd >= 0) {
      String function = test.substring(test.lastIndexOf(':') + 1);
      Pattern signature =
          Pattern.compile("def " + Pattern.quote(function) + "\\((?s:(.*?))\\)\\s*(?::|->)");
      return sources.readByPathSuffix(test.substring(0, fileEnd) + ".py").stream()
          .flatMap(source -> signature.matcher(source).results())
          .flatMap(parameters -> IDENTIFIER.matcher(parameters.group(1)).results())
          .map(MatchResult::group)
          .anyMatch(Redaction::isSecretName);
    }
    // JUnit 4 passes the arguments to the class's constructor or fields.
    String classPath = test.replaceFirst("(\\$.*|(\\.|::)[^.:]*)$", "").replace('.', '/');
    return List.of(".java", ".scala", ".kt").stream()
        .flatMap(extension -> sources.readByPathSuffix(classPath + extension).stream())
        .flatMap(source -> DECLARED_VARIABLE.matcher(source).results())
        .anyMatch(
            variable -> Redaction.isSecretName(variable.group(variable.start(1) < 0 ? 2 : 1)));
  }
}
