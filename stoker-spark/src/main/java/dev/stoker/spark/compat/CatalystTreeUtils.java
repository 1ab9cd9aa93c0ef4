package dev.stoker.spark.compat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** Reads and rewrites Catalyst's trees. */
public final class CatalystTreeUtils {
  private CatalystTreeUtils() {}

  public static <T extends TreeNode<T>> List<T> getChildren(TreeNode<T> node) {
    return QueryPlanAccessor.getChildren(node);
  }

  /** Returns the children, followed by the plans of the subqueries. */
  public static <T extends QueryPlan<T>> List<T> getChildrenAndSubqueries(QueryPlan<T> node) {
    List<T> inputs = getChildren(node);
    inputs.addAll(QueryPlanAccessor.getSubqueries(node));
    return inputs;
  }

  public static List<Attribute> getOutput(QueryPlan<?> node) {
    return QueryPlanAccessor.getOutput(node);
  }

  public static List<Expression> getExpressions(QueryPlan<?> node) {
    return QueryPlanAccessor.getExpressions(node);
  }

  /** Visits every node in pre-order, including those of subqueries. */
  public static void visitNodes(LogicalPlan plan, Consumer<LogicalPlan> visitor) {
    visitor.accept(plan);
    for (LogicalPlan input : getChildrenAndSubqueries(plan)) {
      visitNodes(input, visitor);
    }
  }

  /** Returns every node of {@code type}, including those of subqueries. */
  public static <T> List<T> findNodes(LogicalPlan plan, Class<T> type) {
    List<T> matches = new ArrayList<>();
    visitNodes(
        plan,
        node -> {
          if (type.isInstance(node)) {
            matches.add(type.cast(node));
          }
        });
    return matches;
  }

  /** Whether {@code plan} has at least {@code minCount} nodes. It visits no more than that. */
  public static boolean hasAtLeastNodeCount(LogicalPlan plan, int minCount) {
    List<LogicalPlan> nodes = new ArrayList<>(List.of(plan));
    for (int index = 0; index < nodes.size() && nodes.size() < minCount; index++) {
      nodes.addAll(getChildren(nodes.get(index)));
    }
    return nodes.size() >= minCount;
  }

  /** Returns the aliases among the top-level expressions of {@code node}. */
  public static List<Alias> getAliases(LogicalPlan node) {
    return getExpressions(node).stream()
        .filter(Alias.class::isInstance)
        .map(Alias.class::cast)
        .toList();
  }

  /** Visits every node of {@code expression} in pre-order. */
  public static void visitExpressions(Expression expression, Consumer<Expression> visitor) {
    visitor.accept(expression);
    if (!(expression instanceof Attribute)) {
      getChildren(expression).forEach(child -> visitExpressions(child, visitor));
    }
  }

  /** Returns {@code node} itself if no child changed. */
  public static <T extends TreeNode<T>> T mapChildren(
      TreeNode<T> node, UnaryOperator<T> transform) {
    return node.mapChildren(ScalaInterop.toFunction(transform));
  }

  /**
   * Transforms the children and the subquery plans. Returns {@code node} itself if none changed.
   */
  public static LogicalPlan mapChildrenAndSubqueries(
      LogicalPlan node, UnaryOperator<LogicalPlan> transform) {
    LogicalPlan mapped = mapChildren(node, transform);
    if (QueryPlanAccessor.getSubqueries(mapped).isEmpty()) {
      return mapped;
    }
    UnaryOperator<Expression> transformSubquery =
        subexpression -> {
          if (!(subexpression instanceof SubqueryExpression subquery)) {
            return subexpression;
          }
          LogicalPlan before = ExpressionAccessor.getSubqueryPlan(subquery);
          LogicalPlan after = transform.apply(before);
          return after == before ? subexpression : subquery.withNewPlan(after);
        };
    return QueryPlanAccessor.mapExpressions(
        mapped, expression -> transformUp(expression, transformSubquery));
  }

  /** Replaces each attribute in {@code from} with the one at the same index in {@code to}. */
  public static Expression replaceAttributes(
      Expression expression, List<Attribute> from, List<Attribute> to) {
    return transformUp(
        expression,
        subexpression -> {
          int index =
              subexpression instanceof Attribute attribute ? indexOfAttribute(attribute, from) : -1;
          return index < 0 ? subexpression : to.get(index);
        });
  }

  public static int indexOfAttribute(Attribute attribute, List<Attribute> attributes) {
    for (int i = 0; i < attributes.size(); i++) {
      if (attributes.get(i).exprId().equals(attribute.exprId())) {
        return i;
      }
    }
    return -1;
  }

  /**
   * Wraps {@code replacement} in the join hints at the root of {@code original}, as a cache hit
   * does.
   */
  public static LogicalPlan withHintsOf(LogicalPlan original, LogicalPlan replacement) {
    List<HintInfo> hints = QueryPlannerAccessor.extractHints(original);
    LogicalPlan hinted = replacement;
    for (int i = hints.size() - 1; i >= 0; i--) {
      hinted = new ResolvedHint(hinted, hints.get(i));
    }
    return hinted;
  }

  private static Expression transformUp(
      Expression expression, UnaryOperator<Expression> transform) {
    return transform.apply(mapChildren(expression, child -> transformUp(child, transform)));
  }
}
