package dev.stoker.scan.ir;

import dev.stoker.scan.syntax.SourceLanguage;
import java.util.regex.Pattern;

/** The role of a function in a test framework's lifecycle. */
public enum TestLifecycleRole {
  TEST,
  /** Runs before or after each test. */
  PER_TEST_HOOK,
  /** Runs once for a class, module or session. */
  SUITE_HOOK,
  OTHER;

  private static final Pattern FIXTURE_DECORATOR = Pattern.compile("@[\\w.]{0,40}fixture\\b");
  private static final Pattern SHARED_FIXTURE_SCOPE =
      Pattern.compile("scope\\s*=\\s*[\"'](session|package|module|class)");
  private static final Pattern SUITE_HOOK_NAME =
      Pattern.compile(
          "(before|after)All|(?i:(setup|teardown)_?(class|module))"
              + "|pytest_(configure|sessionstart|sessionfinish)");
  private static final Pattern PER_TEST_HOOK_NAME =
      Pattern.compile(
          "(before|after)(Each)?|withFixture|(?i:(setup|teardown)(_method|_function)?)"
              + "|pytest_runtest_(setup|teardown)");
  private static final Pattern SUITE_HOOK_ANNOTATION =
      compileAnnotationPattern("(Before|After)(All|Class|Suite)");
  private static final Pattern PER_TEST_HOOK_ANNOTATION =
      compileAnnotationPattern("(Before|After)(Each|Method)?");
  private static final Pattern TEST_ANNOTATION =
      compileAnnotationPattern("(Parameterized|Repeated)?Test");

  private static Pattern compileAnnotationPattern(String nameRegex) {
    return Pattern.compile("@(?:[a-z.]{1,40}\\.)?" + nameRegex + "\\b");
  }

  static TestLifecycleRole classifyFunction(String name, String header, SourceLanguage language) {
    if (header.contains("@")) {
      if (FIXTURE_DECORATOR.matcher(header).find()) {
        return SHARED_FIXTURE_SCOPE.matcher(header).find() ? SUITE_HOOK : PER_TEST_HOOK;
      } else if (SUITE_HOOK_ANNOTATION.matcher(header).find()) {
        return SUITE_HOOK;
      } else if (PER_TEST_HOOK_ANNOTATION.matcher(header).find()) {
        return PER_TEST_HOOK;
      } else if (TEST_ANNOTATION.matcher(header).find()) {
        return TEST;
      }
    }
    if (SUITE_HOOK_NAME.matcher(name).matches()) {
      return SUITE_HOOK;
    } else if (PER_TEST_HOOK_NAME.matcher(name).matches()) {
      return PER_TEST_HOOK;
    }
    return language == SourceLanguage.PYTHON && name.startsWith("test") ? TEST : OTHER;
  }
}
