package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import scala.Option;

/**
 * The members of Catalyst's expressions that are private, or whose signatures differ by version.
 */
public final class ExpressionAccessor {
  private static final String PACKAGE = "org.apache.spark.sql.catalyst.expressions.";
  private static final ReflectiveSparkMember QUALIFIER =
      ReflectiveSparkMember.method("qualifier", 0, PACKAGE + "NamedExpression");
  private static final ReflectiveSparkMember NAME_PARTS =
      ReflectiveSparkMember.method(
          "nameParts", 0, "org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute");
  private static final ReflectiveSparkMember SUBQUERY_PLAN =
      ReflectiveSparkMember.method("plan", 0, PACKAGE + "PlanExpression");
  private static final ReflectiveSparkMember IN_SUBQUERY_RESULT =
      ReflectiveSparkMember.field("result", "org.apache.spark.sql.execution.InSubqueryExec");
  private static final ReflectiveSparkMember ALIAS_CONSTRUCTOR =
      ReflectiveSparkMember.constructor(6, PACKAGE + "Alias");
  private static final ReflectiveSparkMember ATTRIBUTE_CONSTRUCTOR =
      ReflectiveSparkMember.constructor(6, PACKAGE + "AttributeReference");
  private static final ReflectiveSparkMember SORT_ORDER_CONSTRUCTOR =
      ReflectiveSparkMember.constructor(4, PACKAGE + "SortOrder");

  private static final ReflectiveSparkMember EXPRESSION_SET =
      ReflectiveSparkMember.method("apply", 1, PACKAGE + "ExpressionSet$");
  private static final ReflectiveSparkMember IS_EXPENSIVE =
      ReflectiveSparkMember.method("expensive", 0, PACKAGE + "Expression").onlyOn("4\\.[2-9]");

  private ExpressionAccessor() {}

  public static ExpressionSet createExpressionSet(List<Expression> expressions) {
    return EXPRESSION_SET.invoke(ExpressionSet$.MODULE$, ScalaInterop.toSeq(expressions));
  }

  /** Whether Spark avoids evaluating {@code expression} twice, which it does since 4.2. */
  public static boolean isExpensive(Expression expression) {
    return IS_EXPENSIVE.exists() && IS_EXPENSIVE.<Boolean>invoke(expression);
  }

  public static List<String> getQualifier(Attribute attribute) {
    return ScalaInterop.toJavaList(QUALIFIER.invoke(attribute));
  }

  public static List<String> getNameParts(UnresolvedAttribute attribute) {
    return ScalaInterop.toJavaList(NAME_PARTS.invoke(attribute));
  }

  /** Sets the list of {@code subquery} to {@code values}, as if its plan had returned them. */
  public static void setResult(InSubqueryExec subquery, Object[] values) {
    IN_SUBQUERY_RESULT.set(subquery, values);
  }

  /** Aliases {@code child} with the name, id, qualifier and metadata of {@code target}. */
  public static Alias createAlias(Expression child, Attribute target) {
    return ALIAS_CONSTRUCTOR.newInstance(
        child,
        target.name(),
        target.exprId(),
        QUALIFIER.invoke(target),
        Option.apply(target.metadata()),
        ScalaInterop.toSeq(List.of()));
  }

  /** Creates a non-nullable attribute with a new expression id. */
  public static Attribute createAttribute(String name, DataType type) {
    Object id = NamedExpression$.MODULE$.newExprId();
    return ATTRIBUTE_CONSTRUCTOR.newInstance(
        name, type, false, Metadata.empty(), id, ScalaInterop.toSeq(List.of()));
  }

  static SortOrder createAscendingOrder(Expression key) {
    return SORT_ORDER_CONSTRUCTOR.newInstance(
        key, Ascending$.MODULE$, NullsFirst$.MODULE$, ScalaInterop.toSeq(List.of()));
  }

  static LogicalPlan getSubqueryPlan(SubqueryExpression subquery) {
    return SUBQUERY_PLAN.invoke(subquery);
  }
}
