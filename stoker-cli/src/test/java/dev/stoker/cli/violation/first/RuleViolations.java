package dev.stoker.cli.violation.first;

import dev.stoker.cli.violation.second.CyclicDependency;
import java.util.ArrayList;
import java.util.List;

/** Breaks each of the rules in {@code LayoutRules}. */
public final class RuleViolations {
  static final List<String> NAMES = new ArrayList<>();
  static int callCount;

  private RuleViolations() {}

  static Object readField(CyclicDependency target) throws NoSuchFieldException {
    return target.getClass().getDeclaredField("dependency");
  }
}
