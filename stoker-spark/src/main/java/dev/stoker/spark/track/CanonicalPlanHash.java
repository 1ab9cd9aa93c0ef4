package dev.stoker.spark.track;

import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A hash that is equal for any two plans with the same result. {@code semanticHash()} is not: it
 * includes objects whose {@code hashCode} disagrees with {@code equals}, such as Avro's file
 * format. This reads only the types of Catalyst's own nodes, ranges and simple literals.
 */
final class CanonicalPlanHash {
  private static final int MAX_NODE_COUNT = 64;

  private int hash;
  private int nodeCount;

  private CanonicalPlanHash() {}

  static int compute(LogicalPlan plan) {
    CanonicalPlanHash result = new CanonicalPlanHash();
    result.addSubtreeToHash(plan.canonicalized());
    return result.hash;
  }

  private void addSubtreeToHash(TreeNode<?> node) {
    String className = node.getClass().getName();
    if (!className.startsWith("org.apache.spark.sql.catalyst.") || ++nodeCount > MAX_NODE_COUNT) {
      return;
    }
    addValue(className);
    if (node instanceof Range range) {
      addValue(List.of(range.start(), range.end(), range.step()));
    } else if (node instanceof Literal literal) {
      Object value = literal.value();
      if (value instanceof Integer || value instanceof Long || value instanceof UTF8String) {
        addValue(value.toString());
      }
    } else if (node instanceof QueryPlan<?> plan) {
      CatalystTreeUtils.getExpressions(plan).forEach(this::addSubtreeToHash);
    }
    CatalystTreeUtils.getChildren(node).forEach(this::addSubtreeToHash);
  }

  private void addValue(Object value) {
    hash = 31 * hash + value.hashCode();
  }
}
