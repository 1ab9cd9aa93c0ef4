package dev.stoker.spark.planner;

import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughNonJoin$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.PartialFunction;

/**
 * Pushes down the other conjuncts of a filter that {@link PushdownGuard} holds back, since they may
 * keep a row from an expression that would fail on it. Only a conjunct that cannot fail itself
 * moves: the held ones may protect it.
 */
final class HeldFilterSplitter {
  private final Predicate<Expression> isBlocked;

  HeldFilterSplitter(Predicate<Expression> isBlocked) {
    this.isBlocked = isBlocked;
  }

  LogicalPlan splitHeldFilters(LogicalPlan plan) {
    LogicalPlan node = CatalystTreeUtils.mapChildren(plan, this::splitHeldFilters);
    if (!(node instanceof Filter filter
        && filter.child() instanceof Project
        && filter.condition().deterministic()
        && isBlocked.test(filter.condition()))) {
      return node;
    }
    Map<Boolean, List<Expression>> conjuncts =
        listConjuncts(filter.condition()).collect(Collectors.partitioningBy(this::isMovable));
    Optional<Expression> movable =
        conjuncts.getOrDefault(true, List.of()).stream().reduce(And::new);
    Expression held =
        conjuncts.getOrDefault(false, List.of()).stream().reduce(And::new).orElseThrow();
    if (movable.isEmpty()) {
      return node;
    }
    Filter unpushed = new Filter(movable.get(), filter.child());
    LogicalPlan pushed = pushDown(unpushed);
    return pushed == unpushed ? node : new Filter(held, pushed);
  }

  /** Also passes held filters, with which Spark would merge it in each optimizer iteration. */
  private LogicalPlan pushDown(LogicalPlan node) {
    if (!(node instanceof Filter filter && isMovable(filter.condition()))) {
      return node;
    }
    if (filter.child() instanceof Filter lower
        && lower.condition().deterministic()
        && isBlocked.test(lower.condition())) {
      return new Filter(lower.condition(), pushDown(new Filter(filter.condition(), lower.child())));
    }
    PartialFunction<LogicalPlan, LogicalPlan> rule =
        PushPredicateThroughNonJoin$.MODULE$.applyLocally();
    if (filter.child() instanceof Project
        && rule.isDefinedAt(filter)
        && rule.apply(filter) instanceof Project project) {
      return CatalystTreeUtils.mapChildren(project, this::pushDown);
    }
    return node;
  }

  private boolean isMovable(Expression conjunct) {
    return !isBlocked.test(conjunct) && cannotFail(conjunct);
  }

  private static boolean cannotFail(Expression expression) {
    boolean isTotal =
        expression instanceof Attribute
            || expression instanceof Literal
            || expression instanceof BinaryComparison
            || expression instanceof In
            || expression instanceof InSet
            || expression instanceof IsNull
            || expression instanceof IsNotNull
            || expression instanceof Not
            || expression instanceof And
            || expression instanceof Or;
    return isTotal
        && CatalystTreeUtils.getChildren(expression).stream()
            .allMatch(HeldFilterSplitter::cannotFail);
  }

  private static Stream<Expression> listConjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(listConjuncts(and.left()), listConjuncts(and.right()))
        : Stream.of(condition);
  }
}
