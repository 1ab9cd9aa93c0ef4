package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * The tables that an iteration reads, directly or through earlier iterations.
 *
 * @param tables the distinct leaves that read stored data
 * @param isStable whether replanning the iteration would read the same data unless Spark is
 *     notified of a change. This is true for listed files, and false for a database.
 * @param isConstant whether the rows depend on the plan alone: on no stored data, user code or
 *     clock
 */
record IterationSourceTables(List<LogicalPlan> tables, boolean isStable, boolean isConstant) {
  static IterationSourceTables collectTablesReadByPlan(LogicalPlan plan) {
    Map<LogicalPlan, LogicalPlan> tables = new LinkedHashMap<>();
    boolean isStable = true;
    boolean isConstant =
        CatalystTreeUtils.findNodes(plan, LogicalPlan.class).stream()
            .flatMap(node -> CatalystTreeUtils.getExpressions(node).stream())
            .allMatch(IterationSourceTables::dependsOnlyOnInput);
    for (LeafNode leaf : CatalystTreeUtils.findNodes(plan, LeafNode.class)) {
      IterationSourceTables leafSources =
          leaf instanceof CutRelation cut
              ? cut.getIteration().getSourceTables()
              : collectFromLeaf((LogicalPlan) leaf);
      leafSources.tables.forEach(table -> tables.putIfAbsent(table.canonicalized(), table));
      isStable &= leafSources.isStable;
      isConstant &= leafSources.isConstant;
    }
    return new IterationSourceTables(List.copyOf(tables.values()), isStable, isConstant);
  }

  private static boolean dependsOnlyOnInput(Expression expression) {
    return expression.deterministic()
        && !expression.containsPattern(TreePattern.CURRENT_LIKE())
        && !expression.exists(
            ScalaInterop.toFunction(
                (Expression part) ->
                    part instanceof UserDefinedExpression || part instanceof NonSQLExpression));
  }

  private static IterationSourceTables collectFromLeaf(LogicalPlan leaf) {
    if (leaf instanceof Range
        || leaf instanceof LocalRelation
        || leaf instanceof OneRowRelation
        || leaf instanceof CTERelationRef) {
      return new IterationSourceTables(List.of(), true, true);
    } else if (leaf instanceof LogicalRDD || leaf instanceof ExternalRDD) {
      return new IterationSourceTables(List.of(), true, false);
    }
    return new IterationSourceTables(
        List.of(leaf),
        leaf instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation,
        false);
  }
}
