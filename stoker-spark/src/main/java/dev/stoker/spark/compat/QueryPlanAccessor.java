package dev.stoker.spark.compat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.LogicalRDD;
import scala.Option;

/** The members of Catalyst's plan nodes that are private, or whose signatures differ by version. */
public final class QueryPlanAccessor {
  private static final String TREE_NODE = "org.apache.spark.sql.catalyst.trees.TreeNode";
  private static final String QUERY_PLAN = "org.apache.spark.sql.catalyst.plans.QueryPlan";
  private static final ReflectiveSparkMember CHILDREN =
      ReflectiveSparkMember.method("children", 0, TREE_NODE);
  private static final ReflectiveSparkMember WITH_NEW_CHILDREN =
      ReflectiveSparkMember.method("withNewChildrenInternal", 1, TREE_NODE);
  private static final ReflectiveSparkMember JSON_FIELDS =
      ReflectiveSparkMember.method("jsonFields", 0, TREE_NODE);
  private static final ReflectiveSparkMember OUTPUT =
      ReflectiveSparkMember.method("output", 0, QUERY_PLAN);
  private static final ReflectiveSparkMember OUTPUT_ORDERING =
      ReflectiveSparkMember.method("outputOrdering", 0, QUERY_PLAN);
  private static final ReflectiveSparkMember EXPRESSIONS =
      ReflectiveSparkMember.method("expressions", 0, QUERY_PLAN);
  private static final ReflectiveSparkMember MAP_EXPRESSIONS =
      ReflectiveSparkMember.method("mapExpressions", 1, QUERY_PLAN);
  private static final ReflectiveSparkMember SUBQUERIES =
      ReflectiveSparkMember.method("subqueries", 0, QUERY_PLAN);
  private static final ReflectiveSparkMember METADATA_OUTPUT =
      ReflectiveSparkMember.method(
          "metadataOutput", 0, "org.apache.spark.sql.catalyst.plans.logical.LogicalPlan");
  private static final ReflectiveSparkMember PROJECT_CONSTRUCTOR =
      ReflectiveSparkMember.constructor(2, "org.apache.spark.sql.catalyst.plans.logical.Project");
  private static final ReflectiveSparkMember ORIGIN_STATS =
      ReflectiveSparkMember.field("originStats", "org.apache.spark.sql.execution.LogicalRDD");

  private QueryPlanAccessor() {}

  public static List<SortOrder> getOutputOrdering(QueryPlan<?> node) {
    return ScalaInterop.toJavaList(OUTPUT_ORDERING.invoke(node));
  }

  /** Returns columns that resolve by name but are not in the output, such as {@code _metadata}. */
  public static List<Attribute> getMetadataOutput(LogicalPlan node) {
    return ScalaInterop.toJavaList(METADATA_OUTPUT.invoke(node));
  }

  public static LogicalPlan createProject(
      List<? extends NamedExpression> projectList, LogicalPlan child) {
    return PROJECT_CONSTRUCTOR.newInstance(ScalaInterop.toSeq(projectList), child);
  }

  /** Replaces the statistics that {@code checkpoint} inherited from the checkpointed plan. */
  public static void setOriginStats(LogicalRDD checkpoint, Statistics statistics) {
    ORIGIN_STATS.set(checkpoint, Option.apply(statistics));
  }

  static <T extends TreeNode<T>> List<T> getChildren(TreeNode<T> node) {
    return ScalaInterop.toJavaList(CHILDREN.invoke(node));
  }

  static <T extends TreeNode<T>> T withNewChildrenInternal(TreeNode<T> node, List<T> children) {
    return WITH_NEW_CHILDREN.invoke(node, ScalaInterop.toSeq(children).toIndexedSeq());
  }

  static Object getJsonFields(TreeNode<?> node) {
    return JSON_FIELDS.invoke(node);
  }

  static List<Attribute> getOutput(QueryPlan<?> node) {
    return ScalaInterop.toJavaList(OUTPUT.invoke(node));
  }

  static List<Expression> getExpressions(QueryPlan<?> node) {
    return ScalaInterop.toJavaList(EXPRESSIONS.invoke(node));
  }

  static LogicalPlan mapExpressions(LogicalPlan node, UnaryOperator<Expression> transform) {
    return MAP_EXPRESSIONS.invoke(node, ScalaInterop.toFunction(transform));
  }

  static <T extends QueryPlan<T>> List<T> getSubqueries(QueryPlan<T> node) {
    return ScalaInterop.toJavaList(SUBQUERIES.invoke(node));
  }
}
