package dev.stoker.spark.compat;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.Tuple3;

/** The entry points of Spark's optimizer and planner whose signatures differ by version. */
public final class QueryPlannerAccessor {
  private static final String HINT_RULE_CLASS =
      "org.apache.spark.sql.catalyst.optimizer.EliminateResolvedHint$";
  private static final String PHYSICAL_OPERATION_CLASS =
      "org.apache.spark.sql.catalyst.planning.PhysicalOperation$";
  private static final ReflectiveSparkMember HINT_RULE =
      ReflectiveSparkMember.field("MODULE$", HINT_RULE_CLASS);
  private static final ReflectiveSparkMember EXTRACT_HINTS =
      ReflectiveSparkMember.method("extractHintsFromPlan", 1, HINT_RULE_CLASS);
  private static final ReflectiveSparkMember PHYSICAL_OPERATION =
      ReflectiveSparkMember.field("MODULE$", PHYSICAL_OPERATION_CLASS);
  private static final ReflectiveSparkMember UNAPPLY =
      ReflectiveSparkMember.method("unapply", 1, PHYSICAL_OPERATION_CLASS);
  private static final ReflectiveSparkMember PRUNE_FILTER_PROJECT =
      ReflectiveSparkMember.method(
          "pruneFilterProject", 4, "org.apache.spark.sql.execution.SparkPlanner");
  private static final ReflectiveSparkMember EXECUTE_PLAN =
      ReflectiveSparkMember.method("executePlan", 2, "org.apache.spark.sql.internal.SessionState");
  private static final ReflectiveSparkMember PREPARE_EXECUTED_PLAN =
      ReflectiveSparkMember.method(
          "prepareExecutedPlan",
          types -> types.length == 2 && types[1] == SparkPlan.class,
          "org.apache.spark.sql.execution.QueryExecution$");

  /** A chain of projections and filters, collapsed into one of each over {@code child}. */
  public record CollapsedPlan(
      List<NamedExpression> projections, List<Expression> filters, LogicalPlan child) {}

  private QueryPlannerAccessor() {}

  /**
   * Matches {@code plan} with Spark's {@code PhysicalOperation}. Returns null if it does not match.
   */
  public static @Nullable CollapsedPlan collapseProjectsAndFilters(LogicalPlan plan) {
    Option<Tuple3<Object, Object, LogicalPlan>> match =
        UNAPPLY.invoke(PHYSICAL_OPERATION.get(null), plan);
    if (match.isEmpty()) {
      return null;
    }
    Tuple3<Object, Object, LogicalPlan> parts = match.get();
    return new CollapsedPlan(
        ScalaInterop.toJavaList(parts._1()), ScalaInterop.toJavaList(parts._2()), parts._3());
  }

  /**
   * Plans all projections and filters of {@code plan} over a scan of the columns that they need.
   */
  public static SparkPlan pruneFilterProject(
      SparkSession session, CollapsedPlan plan, Function<List<Attribute>, SparkPlan> scanBuilder) {
    return PRUNE_FILTER_PROJECT.invoke(
        session.sessionState().planner(),
        ScalaInterop.toSeq(plan.projections()),
        ScalaInterop.toSeq(plan.filters()),
        ScalaInterop.toFunction((Object allFilters) -> allFilters),
        ScalaInterop.toFunction(
            (Object columns) -> scanBuilder.apply(ScalaInterop.toJavaList(columns))));
  }

  /** Returns the join hints at the root of {@code plan}, outermost first. */
  static List<HintInfo> extractHints(LogicalPlan plan) {
    Tuple2<LogicalPlan, Object> planAndHints = EXTRACT_HINTS.invoke(HINT_RULE.get(null), plan);
    return ScalaInterop.toJavaList(planAndHints._2());
  }

  static QueryExecution createQueryExecution(SparkSession session, LogicalPlan plan) {
    return EXECUTE_PLAN.invoke(session.sessionState(), plan, CommandExecutionMode.ALL());
  }

  static SparkPlan prepareExecutedPlan(SparkSession session, SparkPlan plan) {
    return PREPARE_EXECUTED_PLAN.invoke(QueryExecution$.MODULE$, session, plan);
  }

  static SparkSession cloneSessionOf(SparkPlan plan) {
    return SparkSessionAccessor.cloneSession(SparkPlanAccessor.getSession(plan));
  }
}
