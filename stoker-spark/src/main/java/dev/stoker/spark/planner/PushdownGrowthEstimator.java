package dev.stoker.spark.planner;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ExpressionAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * Predicts how much a plan's predicates grow when Spark pushes them down, without building them.
 * Each projection that a predicate passes replaces its columns by their definitions, so a column
 * that is rewritten from k uses of itself multiplies the size by k.
 *
 * <p>The prediction is a lower bound: it stops at any operator that might stop the predicate.
 */
final class PushdownGrowthEstimator {
  /**
   * An expression, reduced to the uses of each column and its node count. That leaves out literals,
   * since Spark folds a long list of them into one node.
   */
  private record Size(long nodeCount, Map<ExprId, Double> columnUses) {}

  /** Fewer copies of a definition come from the predicate itself, not from a chain of rewrites. */
  private static final int MIN_COPIES = 64;

  private final IdentityHashMap<LogicalPlan, Optional<Map<ExprId, Alias>>> aliasesByProject =
      new IdentityHashMap<>();
  private final Map<ExprId, Size> definitionSizes = new HashMap<>();

  /** The nodes of second and later copies of a definition within one predicate. */
  private double repeatedNodes;

  private final Map<ExprId, Alias> repeatedAliases = new LinkedHashMap<>();

  private PushdownGrowthEstimator() {}

  /**
   * Returns the aliases whose copies take the predicates of {@code plan} past {@code
   * maxRepeatedNodes}, or none if they stay within it.
   */
  static List<Alias> findAliasesExceedingNodeLimit(LogicalPlan plan, double maxRepeatedNodes) {
    PushdownGrowthEstimator estimator = new PushdownGrowthEstimator();
    estimator.accumulateGrowthOfPlanPredicates(plan);
    return estimator.repeatedNodes > maxRepeatedNodes
        ? List.copyOf(estimator.repeatedAliases.values())
        : List.of();
  }

  /** Whether inlining {@code alias} turns one use of a column into several. */
  static boolean hasMultipleColumnReferences(Alias alias) {
    return countNodesAndColumnUses(alias.child()).columnUses().values().stream()
            .mapToDouble(uses -> uses)
            .sum()
        > 1;
  }

  private void accumulateGrowthOfPlanPredicates(LogicalPlan node) {
    if (node instanceof Filter filter) {
      accumulateGrowthOfConjuncts(filter.condition(), filter.child());
    } else if (node instanceof Join join
        && join.joinType() instanceof InnerLike
        && join.condition().isDefined()) {
      accumulateGrowthOfConjuncts(join.condition().get(), join);
    }
    CatalystTreeUtils.getChildren(node).forEach(this::accumulateGrowthOfPlanPredicates);
  }

  private void accumulateGrowthOfConjuncts(Expression condition, LogicalPlan input) {
    if (condition instanceof And and) {
      accumulateGrowthOfConjuncts(and.left(), input);
      accumulateGrowthOfConjuncts(and.right(), input);
    } else {
      simulatePushdownThroughNode(input, countNodesAndColumnUses(condition).columnUses());
    }
  }

  private void simulatePushdownThroughNode(LogicalPlan node, Map<ExprId, Double> columnUses) {
    if (columnUses.isEmpty()) {
      return;
    }
    if (node instanceof Project project) {
      aliasesByProject
          .computeIfAbsent(project, PushdownGrowthEstimator::findInlinableAliases)
          .ifPresent(
              aliases ->
                  simulatePushdownThroughNode(
                      project.child(), countColumnUsesAfterInlining(columnUses, aliases)));
    } else if (node instanceof Join join) {
      for (LogicalPlan side : getPreservedSides(join)) {
        if (getOutputIds(side).containsAll(columnUses.keySet())) {
          simulatePushdownThroughNode(side, columnUses);
        }
      }
    } else if (node instanceof Union) {
      List<ExprId> unionIds = getOutputIds(node);
      for (LogicalPlan branch : CatalystTreeUtils.getChildren(node)) {
        List<ExprId> branchIds = getOutputIds(branch);
        Map<ExprId, Double> branchUses = new HashMap<>();
        for (int index = 0; index < unionIds.size(); index++) {
          Double uses = columnUses.get(unionIds.get(index));
          if (uses != null) {
            branchUses.put(branchIds.get(index), uses);
          }
        }
        simulatePushdownThroughNode(branch, branchUses);
      }
    } else if ((node instanceof Filter
            || node instanceof Sort
            || node instanceof RepartitionOperation)
        && isDeterministic(node)) {
      simulatePushdownThroughNode(CatalystTreeUtils.getChildren(node).get(0), columnUses);
    }
  }

  /** Returns the uses after inlining, or none if Spark keeps the predicate above the aliases. */
  private Map<ExprId, Double> countColumnUsesAfterInlining(
      Map<ExprId, Double> columnUses, Map<ExprId, Alias> aliases) {
    Map<ExprId, Double> inlinedUses = new HashMap<>();
    for (Map.Entry<ExprId, Double> entry : columnUses.entrySet()) {
      Alias alias = aliases.get(entry.getKey());
      double uses = entry.getValue();
      if (alias == null) {
        inlinedUses.merge(entry.getKey(), uses, Double::sum);
      } else if (ExpressionAccessor.isExpensive(alias.child())) {
        return Map.of();
      } else {
        Size size =
            definitionSizes.computeIfAbsent(
                entry.getKey(), id -> countNodesAndColumnUses(alias.child()));
        size.columnUses()
            .forEach((column, count) -> inlinedUses.merge(column, uses * count, Double::sum));
        if (uses >= MIN_COPIES && size.nodeCount() > 1) {
          repeatedNodes += (uses - 1) * (size.nodeCount() - 1);
          repeatedAliases.put(alias.exprId(), alias);
        }
      }
    }
    return inlinedUses;
  }

  private static Optional<Map<ExprId, Alias>> findInlinableAliases(LogicalPlan project) {
    Map<ExprId, Alias> aliases = new HashMap<>();
    CatalystTreeUtils.getAliases(project).forEach(alias -> aliases.put(alias.exprId(), alias));
    return aliases.values().stream().allMatch(Alias::deterministic)
        ? Optional.of(aliases)
        : Optional.empty();
  }

  private static List<LogicalPlan> getPreservedSides(Join join) {
    JoinType type = join.joinType();
    if (type instanceof InnerLike) {
      return List.of(join.left(), join.right());
    } else if (type instanceof LeftOuter$
        || type instanceof LeftSemi$
        || type instanceof LeftAnti$) {
      return List.of(join.left());
    }
    return type instanceof RightOuter$ ? List.of(join.right()) : List.of();
  }

  private static boolean isDeterministic(LogicalPlan node) {
    return CatalystTreeUtils.getExpressions(node).stream().allMatch(Expression::deterministic);
  }

  private static List<ExprId> getOutputIds(LogicalPlan node) {
    return CatalystTreeUtils.getOutput(node).stream().map(Attribute::exprId).toList();
  }

  private static Size countNodesAndColumnUses(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    CatalystTreeUtils.visitExpressions(expression, parts::add);
    Map<ExprId, Double> columnUses = new HashMap<>();
    for (Expression part : parts) {
      if (part instanceof Attribute column) {
        columnUses.merge(column.exprId(), 1.0, Double::sum);
      }
    }
    return new Size(parts.stream().filter(part -> !(part instanceof Literal)).count(), columnUses);
  }
}
