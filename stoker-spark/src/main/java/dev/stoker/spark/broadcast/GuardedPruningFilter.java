package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.ExpressionAccessor;
import dev.stoker.spark.compat.GeneratedPlanNodeSubclass;
import dev.stoker.spark.compat.PlanNodeMethodOverrides;
import java.lang.invoke.MethodHandles;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.InSubqueryExec;

/**
 * A dynamic partition pruning filter, which reads its keys from a join's broadcast. If that is
 * rejected, the filter becomes {@code true IN (true)}: every partition is read, and the join
 * filters the rows.
 */
final class GuardedPruningFilter extends PlanNodeMethodOverrides<InSubqueryExec> {
  static final GeneratedPlanNodeSubclass<InSubqueryExec, GuardedPruningFilter> SUBCLASS =
      new GeneratedPlanNodeSubclass<>(
          MethodHandles.lookup(), InSubqueryExec.class, GuardedPruningFilter.class);

  private volatile boolean isPruningDisabled;

  GuardedPruningFilter(InSubqueryExec node) {
    super(node);
  }

  public void updateResult() {
    try {
      invokeSuper("updateResult");
    } catch (Exception failure) {
      if (!isCausedByRejection(failure)) {
        throw failure;
      }
      ExpressionAccessor.setResult(node, new Object[] {true});
      isPruningDisabled = true;
    }
  }

  public Expression child() {
    return isPruningDisabled ? Literal.TrueLiteral() : invokeSuper("child");
  }

  private static boolean isCausedByRejection(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof BroadcastTooLargeException
        || (cause != null && isCausedByRejection(cause));
  }
}
