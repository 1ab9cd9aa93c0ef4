package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.Constant;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.StringLiteral;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates branch conditions for one cache, so that infeasible paths are not reported. */
final class BranchConditionEvaluator {
  private static final int MAX_CONDITIONS = 16;
  private static final Set<String> NON_EMPTY_CHECKS =
      Set.of("nonEmpty", "isDefined", "isPresent", "size", "length");
  private static final Set<String> IS_CACHED_CHECKS =
      Set.of("is_cached", "useMemory", "useDisk", "isValid");
  private static final Set<String> STORAGE_LEVEL_GETTERS =
      Set.of("storageLevel", "getStorageLevel");
  private static final Set<Expr> FIRST_ITERATION_INDEXES =
      Set.of(new Constant("0"), new Constant("1"));

  private BranchConditionEvaluator() {}

  /** Whether {@code condition} can evaluate to {@code value} while {@code cache} is unreleased. */
  static boolean canConditionHaveValue(
      Expr condition, boolean value, UnreleasedCache cache, VariableScope scope) {
    if (condition.equals(ExprFactory.TRUE) || condition.equals(ExprFactory.FALSE)) {
      return condition.equals(ExprFactory.TRUE) == value;
    }
    Boolean present = evaluateNullEmptyOrCachedCheck(condition, cache, scope);
    Boolean knownValue =
        present != null
            ? present
            : cache.pathConditions().get(computeExpressionKey(condition, scope));
    if (knownValue != null) {
      return knownValue == value;
    }
    if (!(condition instanceof Operator operator)) {
      return true;
    }
    Stream<Expr> operands = operator.operands().stream();
    return switch (operator.symbol()) {
      case "!" ->
          operands.allMatch(operand -> canConditionHaveValue(operand, !value, cache, scope));
      case "&&", "||" ->
          operator.symbol().equals("&&") == value
              ? operands.allMatch(operand -> canConditionHaveValue(operand, value, cache, scope))
              : operands.anyMatch(operand -> canConditionHaveValue(operand, value, cache, scope));
      default -> true;
    };
  }

  /**
   * Evaluates a null, emptiness or is-cached check on {@code cache}; returns null for any other
   * condition.
   */
  private static @Nullable Boolean evaluateNullEmptyOrCachedCheck(
      Expr condition, UnreleasedCache cache, VariableScope scope) {
    if (condition instanceof Operator operator) {
      return operator.operands().size() == 2 ? evaluateComparison(operator, cache, scope) : null;
    }
    VariableCacheRelation subject = getCheckedVariableCacheRelation(condition, cache, scope);
    String accessedName = getAccessedName(condition);
    if (subject == VariableCacheRelation.CONTAINER && accessedName.equals("isEmpty")) {
      return false;
    }
    boolean present =
        cache
                .getVariableRelation(scope.resolveExpressionToAccessPath(condition))
                .allowsCacheRelease()
            || (subject == VariableCacheRelation.CONTAINER
                && (NON_EMPTY_CHECKS.contains(accessedName) || accessedName.equals("len")))
            || (subject.allowsCacheRelease() && IS_CACHED_CHECKS.contains(accessedName));
    return present ? true : null;
  }

  private static @Nullable Boolean evaluateComparison(
      Operator operator, UnreleasedCache cache, VariableScope scope) {
    Expr left = operator.operands().get(0);
    Expr right = operator.operands().get(1);
    String symbol = operator.symbol();
    boolean isEquality = symbol.equals("==") || symbol.equals("!=");
    if (!isEquality && !symbol.startsWith(">")) {
      return null;
    }
    boolean leftPresent = Boolean.TRUE.equals(evaluateNullEmptyOrCachedCheck(left, cache, scope));
    boolean rightPresent = Boolean.TRUE.equals(evaluateNullEmptyOrCachedCheck(right, cache, scope));
    boolean isStorageLevel =
        STORAGE_LEVEL_GETTERS.contains(getAccessedName(left))
            && getCheckedVariableCacheRelation(left, cache, scope).allowsCacheRelease();
    if (isEquality && (leftPresent || rightPresent || isStorageLevel)) {
      return (leftPresent == rightPresent && !isStorageLevel) == symbol.equals("==");
    }
    // As in `if (iteration > 0) previous.unpersist()`.
    boolean isLaterIteration =
        cache.loopCarried()
            && left instanceof Identifier
            && FIRST_ITERATION_INDEXES.contains(right);
    return (isLaterIteration || leftPresent) ? !symbol.equals("==") : null;
  }

  /**
   * Returns the member or function name in {@code x.nonEmpty}, {@code x.isEmpty()} or {@code
   * len(x)}.
   */
  private static String getAccessedName(Expr check) {
    return check instanceof MemberAccess member
        ? member.name()
        : check instanceof Call call ? call.name() : "";
  }

  private static VariableCacheRelation getCheckedVariableCacheRelation(
      Expr check, UnreleasedCache cache, VariableScope scope) {
    if (getAccessedName(check).isEmpty() || check.getChildren().isEmpty()) {
      return VariableCacheRelation.NONE;
    }
    Expr subject = check.getChildren().get(0);
    return STORAGE_LEVEL_GETTERS.contains(getAccessedName(subject))
        ? getCheckedVariableCacheRelation(subject, cache, scope)
        : cache.getVariableRelation(scope.resolveExpressionToAccessPath(subject));
  }

  /** Returns {@code conditions} plus those implied by {@code condition} having {@code value}. */
  static Map<String, Boolean> addImpliedConditions(
      Map<String, Boolean> conditions, Expr condition, boolean value, VariableScope scope) {
    if (condition instanceof Operator operator
        && (operator.symbol().equals("!") || operator.symbol().equals(value ? "&&" : "||"))) {
      Map<String, Boolean> combined = conditions;
      for (Expr operand : operator.operands()) {
        combined =
            addImpliedConditions(combined, operand, operator.symbol().equals("!") != value, scope);
      }
      return combined;
    } else if (condition.equals(ExprFactory.EMPTY) || conditions.size() >= MAX_CONDITIONS) {
      return conditions;
    }
    Map<String, Boolean> extended = new HashMap<>(conditions);
    extended.put(computeExpressionKey(condition, scope), value);
    return extended;
  }

  /** Removes the conditions that an assignment to {@code path} invalidates. */
  static Map<String, Boolean> removeConditionsReferencingVariable(
      Map<String, Boolean> conditions, String path) {
    if (conditions.isEmpty()) {
      return conditions;
    }
    Map<String, Boolean> remaining = new HashMap<>(conditions);
    return remaining
            .keySet()
            .removeIf(key -> key.contains(" " + path + " ") || key.contains(" " + path + "."))
        ? remaining
        : conditions;
  }

  static Map<String, Boolean> intersectConditions(Map<String, Boolean> a, Map<String, Boolean> b) {
    Map<String, Boolean> intersection = new HashMap<>(a);
    return intersection.entrySet().retainAll(b.entrySet()) ? intersection : a;
  }

  /** Returns a key that is equal for structurally equal expressions over the same variables. */
  static String computeExpressionKey(Expr expr, VariableScope scope) {
    StringBuilder key = new StringBuilder();
    appendExpressionKey(key, expr, scope);
    return key.toString();
  }

  private static void appendExpressionKey(StringBuilder key, Expr expr, VariableScope scope) {
    String path = scope.resolveExpressionToAccessPath(expr);
    if (!path.isEmpty()) {
      key.append(' ').append(path).append(' ');
    } else if (expr instanceof StringLiteral || expr instanceof Constant) {
      key.append(expr);
    } else {
      key.append(expr instanceof Operator operator ? operator.symbol() : getAccessedName(expr))
          .append('(');
      expr.getChildren().forEach(child -> appendExpressionKey(key, child, scope));
      key.append(')');
    }
  }
}
