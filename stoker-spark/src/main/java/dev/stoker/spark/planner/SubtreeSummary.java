package dev.stoker.spark.planner;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.sparkproject.guava.collect.MapMaker;
import scala.Tuple2;
import scala.collection.immutable.LongMap;
import scala.collection.immutable.LongMap$;

/**
 * What the analyzer's whole-plan passes search for in a subtree. It is computed once for each node,
 * from the summaries of the node's children.
 *
 * @param definedIds each expression id that a node defines, combined with the node's class
 * @param hasDuplicateIds false only if no two nodes of one class define the same id
 * @param hasCheckedElements whether there is a subquery, an observation or a reference to the input
 *     file
 */
record SubtreeSummary(
    LongMap<Boolean> definedIds,
    int definedIdCount,
    boolean hasDuplicateIds,
    boolean hasCheckedElements) {
  /** Weak keys are compared by identity. */
  @MemoCache
  private static final Map<LogicalPlan, SubtreeSummary> SUMMARIES =
      new MapMaker().weakKeys().makeMap();

  private static final SubtreeSummary EMPTY =
      new SubtreeSummary(LongMap$.MODULE$.empty(), 0, false, false);

  static SubtreeSummary forPlan(LogicalPlan node) {
    SubtreeSummary summary = SUMMARIES.get(node);
    if (summary == null) {
      summary = EMPTY;
      for (LogicalPlan child : CatalystTreeUtils.getChildren(node)) {
        summary = summary.mergeWith(forPlan(child));
      }
      summary = summary.mergeWith(summarizeNode(node));
      SUMMARIES.put(node, summary);
    }
    return summary;
  }

  private static SubtreeSummary summarizeNode(LogicalPlan node) {
    List<Expression> expressions = CatalystTreeUtils.getExpressions(node);
    LongMap<Boolean> ids = EMPTY.definedIds;
    List<? extends NamedExpression> definitions = getColumnsDefinedByNode(node);
    for (NamedExpression definition : definitions) {
      // A collision only makes Spark's own pass run.
      ids =
          ids.updated(
              (definition.exprId().id() << 16) ^ (node.getClass().hashCode() & 0xFFFF),
              Boolean.TRUE);
    }
    boolean hasCheckedElements =
        node instanceof CollectMetrics
            || expressions.stream().anyMatch(SubtreeSummary::containsSubqueryOrInputFileExpression);
    return new SubtreeSummary(ids, definitions.size(), false, hasCheckedElements);
  }

  /** A superset of what {@code DeduplicateRelations} registers for {@code node}. */
  private static List<? extends NamedExpression> getColumnsDefinedByNode(LogicalPlan node) {
    if (node instanceof Project || node instanceof Aggregate || node instanceof Window) {
      return CatalystTreeUtils.getAliases(node);
    }
    boolean hasOutput = node.resolved() || node instanceof MultiInstanceRelation;
    return hasOutput && !passesColumnsThrough(node) ? CatalystTreeUtils.getOutput(node) : List.of();
  }

  private static boolean passesColumnsThrough(LogicalPlan node) {
    return node instanceof Filter
        || node instanceof Join
        || node instanceof Union
        || node instanceof SetOperation
        || node instanceof SubqueryAlias
        || node instanceof View
        || node instanceof ResolvedHint
        || node instanceof Sort
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof RepartitionOperation
        || node instanceof Deduplicate
        || node instanceof Distinct;
  }

  private static boolean containsSubqueryOrInputFileExpression(Expression expression) {
    return !(expression instanceof Attribute)
        && expression.exists(
            ScalaInterop.toFunction(
                (Expression part) ->
                    part instanceof SubqueryExpression
                        || part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength));
  }

  /** Adds the smaller id set to the larger, whose structure the result shares. */
  private SubtreeSummary mergeWith(SubtreeSummary other) {
    if (other.definedIdCount > definedIdCount) {
      return other.mergeWith(this);
    }
    LongMap<Boolean> ids = definedIds;
    boolean hasDuplicates = hasDuplicateIds || other.hasDuplicateIds;
    for (Tuple2<Long, Boolean> entry :
        ScalaInterop.<Tuple2<Long, Boolean>>toJavaList(other.definedIds)) {
      long id = entry._1();
      hasDuplicates |= definedIds.get(id).isDefined();
      ids = ids.updated(id, Boolean.TRUE);
    }
    return new SubtreeSummary(
        ids,
        definedIdCount + other.definedIdCount,
        hasDuplicates,
        hasCheckedElements || other.hasCheckedElements);
  }
}
