package dev.stoker.spark.broadcast;

import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CaseClassFactory;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.GeneratedPlanNodeSubclass;
import dev.stoker.spark.compat.PhysicalOperatorFactory;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each broadcast exchange, and the joins and filters that read it, with a subclass that
 * handles a broadcast too large for the heap. Plans print, match and compare as before.
 *
 * <p>This is a columnar rule because that is the last extension point that sees every physical
 * plan: with and without AQE, in subqueries, under writes and under caches.
 */
public final class BroadcastGuard extends Rule<SparkPlan> {
  private BroadcastGuard() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectColumnar(ScalaInterop.toFunction(BroadcastGuard::createColumnarRule));
  }

  /** Defines the subclasses. A JVM needs them before it deserializes a task that holds a plan. */
  public static List<GeneratedPlanNodeSubclass<?, ?>> defineNodeSubclasses() {
    return List.of(
        GuardedBroadcastExchange.SUBCLASS,
        GuardedBroadcastJoin.HASH_JOIN_SUBCLASS,
        GuardedBroadcastJoin.NESTED_LOOP_JOIN_SUBCLASS,
        GuardedPruningFilter.SUBCLASS);
  }

  private static ColumnarRule createColumnarRule(SparkSession session) {
    if (!executorsHaveStoker(session.sparkContext())) {
      StokerRuntime.logNote(
          "Stoker's broadcast guard is disabled: with a non-local master, spark.plugins must"
              + " include dev.stoker.StokerPlugin.");
      return new ColumnarRule();
    }
    BroadcastGuard guard = new BroadcastGuard();
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> postColumnarTransitions() {
        return guard;
      }
    };
  }

  private static boolean executorsHaveStoker(SparkContext context) {
    return context.isLocal()
        || context.conf().get("spark.plugins", "").contains("dev.stoker.StokerPlugin");
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    try {
      return StokerRuntime.getSettings().isEnabled(Setting.BROADCAST_GUARD)
          ? replaceBroadcastNodesWithGuarded(plan, false)
          : plan;
    } catch (RuntimeException | LinkageError e) {
      StokerRuntime.logInternalError("broadcast guard", e);
      return plan;
    }
  }

  /**
   * @param ancestorUsesInputFile whether an operator above calls {@code input_file_name()} or a
   *     related function. A shuffle would lose the file name, so joins below that operator are not
   *     replaced: they fail instead of returning different rows.
   */
  private static SparkPlan replaceBroadcastNodesWithGuarded(
      SparkPlan plan, boolean ancestorUsesInputFile) {
    List<SparkPlan> children = CatalystTreeUtils.getChildren(plan);
    if (children.isEmpty()) {
      return guardDynamicPruningFiltersOfScan(plan);
    }
    boolean needsInputFile =
        !(plan instanceof Exchange) && (ancestorUsesInputFile || hasInputFileExpression(plan));
    List<SparkPlan> guardedChildren = new ArrayList<>();
    boolean changed = false;
    for (SparkPlan child : children) {
      SparkPlan replacement = replaceBroadcastNodesWithGuarded(child, needsInputFile);
      changed |= replacement != child;
      guardedChildren.add(replacement);
    }
    SparkPlan node = changed ? PhysicalOperatorFactory.withChildren(plan, guardedChildren) : plan;
    GeneratedPlanNodeSubclass<? extends SparkPlan, ?> subclass =
        findGuardedSubclassForNode(node, !ancestorUsesInputFile);
    if (subclass == null || !subclass.isExactParentClassInstance(node)) {
      return node;
    }
    SparkPlan copy = subclass.copyAsSubclassInstance(node);
    copy.copyTagsFrom(node);
    if (!(copy instanceof Exchange)) {
      copy.setTagValue(GuardedBroadcastJoin.PLANNING_CALLER, new CallStack());
    }
    return copy;
  }

  private static @Nullable GeneratedPlanNodeSubclass<? extends SparkPlan, ?>
      findGuardedSubclassForNode(SparkPlan node, boolean mayShuffle) {
    if (node instanceof BroadcastExchangeExec) {
      return GuardedBroadcastExchange.SUBCLASS;
    }
    if (mayShuffle && node instanceof BroadcastHashJoinExec) {
      return GuardedBroadcastJoin.HASH_JOIN_SUBCLASS;
    }
    if (mayShuffle && node instanceof BroadcastNestedLoopJoinExec join) {
      return join.joinType() instanceof InnerLike
          ? GuardedBroadcastJoin.NESTED_LOOP_JOIN_SUBCLASS
          : null;
    }
    return null;
  }

  private static SparkPlan guardDynamicPruningFiltersOfScan(SparkPlan scan) {
    if (!hasDynamicPruning(CatalystTreeUtils.getExpressions(scan))) {
      return scan;
    }
    Object[] arguments = CaseClassFactory.getConstructorArguments(scan);
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof scala.collection.Seq<?> seq
          && hasDynamicPruning(ScalaInterop.toJavaList(seq))) {
        List<Expression> filters = ScalaInterop.toJavaList(seq);
        filters.replaceAll(BroadcastGuard::guardDynamicPruningFilter);
        arguments[i] = ScalaInterop.toSeq(filters);
      }
    }
    return scan.makeCopy(arguments);
  }

  private static boolean hasDynamicPruning(List<?> filters) {
    return filters.stream().anyMatch(DynamicPruningExpression.class::isInstance);
  }

  private static Expression guardDynamicPruningFilter(Expression filter) {
    if (filter instanceof DynamicPruningExpression pruning
        && pruning.child() instanceof InSubqueryExec inSubquery
        && GuardedPruningFilter.SUBCLASS.isExactParentClassInstance(inSubquery)) {
      BaseSubqueryExec keySubquery =
          (BaseSubqueryExec) replaceBroadcastNodesWithGuarded(inSubquery.plan(), false);
      return pruning.withNewChildInternal(
          GuardedPruningFilter.SUBCLASS.copyAsSubclassInstance(
              inSubquery.withNewPlan(keySubquery)));
    }
    return filter;
  }

  private static boolean hasInputFileExpression(SparkPlan plan) {
    for (Expression expression : CatalystTreeUtils.getExpressions(plan)) {
      if (expression.exists(ScalaInterop.toFunction(BroadcastGuard::isInputFileExpression))) {
        return true;
      }
    }
    return false;
  }

  private static Object isInputFileExpression(Expression expression) {
    return expression instanceof InputFileName
        || expression instanceof InputFileBlockStart
        || expression instanceof InputFileBlockLength;
  }
}
