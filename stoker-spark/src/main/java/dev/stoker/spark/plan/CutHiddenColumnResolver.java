package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ExpressionAccessor;
import dev.stoker.spark.compat.QueryPlanAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Restores the subtree behind a cut when a query references a column that only that subtree has.
 * Spark lets a filter or a sort use a column that an earlier {@code select} dropped, and lets any
 * operator use {@code _metadata}.
 */
final class CutHiddenColumnResolver {
  private CutHiddenColumnResolver() {}

  static LogicalPlan restoreSubtreesHidingReferencedColumns(LogicalPlan plan) {
    if (!LoopIteration.hasAnyBeenCreated() || plan.analyzed()) {
      return plan;
    }
    LogicalPlan node =
        CatalystTreeUtils.mapChildren(
            plan, CutHiddenColumnResolver::restoreSubtreesHidingReferencedColumns);
    if (!node.childrenResolved()
        || !node.exists(ScalaInterop.toFunction(part -> part instanceof CutRelation))) {
      return node;
    }
    List<Predicate<Attribute>> matchers = new ArrayList<>();
    CatalystTreeUtils.getExpressions(node)
        .forEach(expression -> collectColumnMatchers(expression, matchers));
    for (Predicate<Attribute> column : matchers) {
      if (CatalystTreeUtils.getChildren(node).stream()
          .noneMatch(child -> isColumnOutputInSubtree(child, column))) {
        node = CatalystTreeUtils.mapChildren(node, child -> restoreCutsThatHide(child, column));
      }
    }
    return node;
  }

  private static void collectColumnMatchers(
      Expression expression, List<Predicate<Attribute>> matchers) {
    if (expression instanceof AttributeReference reference) {
      matchers.add(column -> column.exprId().equals(reference.exprId()));
    } else if (expression instanceof UnresolvedAttribute unresolved) {
      List<String> nameParts = ExpressionAccessor.getNameParts(unresolved);
      matchers.add(column -> matchesName(column, nameParts));
    }
    CatalystTreeUtils.getChildren(expression)
        .forEach(child -> collectColumnMatchers(child, matchers));
  }

  /** {@code nameParts} holds any qualifiers, then the column name, then any struct fields. */
  private static boolean matchesName(Attribute column, List<String> nameParts) {
    List<String> qualifiers = ExpressionAccessor.getQualifier(column);
    String qualifier = qualifiers.isEmpty() ? "" : qualifiers.get(qualifiers.size() - 1);
    return IntStream.range(0, nameParts.size())
        .anyMatch(
            i ->
                nameParts.get(i).equalsIgnoreCase(column.name())
                    && (i == 0 || nameParts.get(i - 1).equalsIgnoreCase(qualifier)));
  }

  private static boolean isColumnOutputInSubtree(LogicalPlan node, Predicate<Attribute> column) {
    return CatalystTreeUtils.getOutput(node).stream().anyMatch(column)
        || CatalystTreeUtils.getChildren(node).stream()
            .anyMatch(child -> isColumnOutputInSubtree(child, column));
  }

  private static LogicalPlan restoreCutsThatHide(LogicalPlan node, Predicate<Attribute> column) {
    if (!(node instanceof CutRelation cut)) {
      return CatalystTreeUtils.mapChildren(node, child -> restoreCutsThatHide(child, column));
    }
    if (!hidesColumn(cut, column)) {
      return cut;
    }
    LogicalPlan restored = cut.restoreHiddenPlan();
    return isColumnOutputInSubtree(restored, column)
        ? restored
        : restoreCutsThatHide(restored, column);
  }

  /** Spark searches for a dropped column down to the first operator with more than one child. */
  private static boolean hidesColumn(CutRelation cut, Predicate<Attribute> column) {
    if (QueryPlanAccessor.getMetadataOutput(cut).stream().anyMatch(column)) {
      return true;
    }
    LogicalPlan node = cut;
    while (CatalystTreeUtils.getOutput(node).stream().noneMatch(column)) {
      List<LogicalPlan> inputs =
          node instanceof CutRelation inner
              ? List.of(inner.getHiddenPlan())
              : CatalystTreeUtils.getChildren(node);
      if (inputs.size() != 1) {
        return false;
      }
      node = inputs.get(0);
    }
    return true;
  }
}
