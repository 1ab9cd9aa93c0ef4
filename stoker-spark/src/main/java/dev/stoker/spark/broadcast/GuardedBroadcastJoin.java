package dev.stoker.spark.broadcast;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.GeneratedPlanNodeSubclass;
import dev.stoker.spark.compat.PhysicalOperatorFactory;
import dev.stoker.spark.compat.PlanNodeMethodOverrides;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.UserCallSite;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A broadcast join that is demoted to a {@link FallbackShuffleJoin} if its broadcast is rejected.
 * The decision precedes the join's first task, so no operator above it, such as a write, runs
 * twice.
 */
final class GuardedBroadcastJoin extends PlanNodeMethodOverrides<SparkPlan> {
  static final GeneratedPlanNodeSubclass<SparkPlan, GuardedBroadcastJoin> HASH_JOIN_SUBCLASS =
      new GeneratedPlanNodeSubclass<>(
          MethodHandles.lookup(), BroadcastHashJoinExec.class, GuardedBroadcastJoin.class);
  static final GeneratedPlanNodeSubclass<SparkPlan, GuardedBroadcastJoin>
      NESTED_LOOP_JOIN_SUBCLASS =
          new GeneratedPlanNodeSubclass<>(
              MethodHandles.lookup(),
              BroadcastNestedLoopJoinExec.class,
              GuardedBroadcastJoin.class);

  /** The call stack that planned the join. Spark often runs it on a thread without user frames. */
  static final TreeNodeTag<CallStack> PLANNING_CALLER = new TreeNodeTag<>("stoker.plannedBy");

  private final BaseJoinExec join;
  private final boolean buildsLeft;
  private @Nullable RDD<InternalRow> demotedRows;

  GuardedBroadcastJoin(SparkPlan node) {
    super(node);
    join = (BaseJoinExec) node;
    BuildSide buildSide =
        node instanceof BroadcastHashJoinExec hashJoin
            ? hashJoin.buildSide()
            : ((BroadcastNestedLoopJoinExec) node).buildSide();
    buildsLeft = buildSide == BuildLeft$.MODULE$;
  }

  public RDD<InternalRow> doExecute() {
    RDD<InternalRow> rows = getFallbackRowsIfBroadcastRejected(false);
    return rows == null ? invokeSuper("doExecute") : rows;
  }

  /**
   * If the join is demoted, the generated code passes the fallback's rows to the parent operator.
   */
  public String doProduce(CodegenContext context) {
    RDD<InternalRow> rows = getFallbackRowsIfBroadcastRejected(true);
    if (rows == null) {
      return invokeSuper("doProduce", context);
    }
    InputAdapter input =
        new InputAdapter(
            PhysicalOperatorFactory.createRddScan(CatalystTreeUtils.getOutput(node), rows));
    return input.produce(context, ((CodegenSupport) node).parent());
  }

  public Object inputRDDs() {
    RDD<InternalRow> rows = getFallbackRowsIfBroadcastRejected(true);
    return rows == null ? invokeSuper("inputRDDs") : ScalaInterop.toSeq(List.of(rows));
  }

  public boolean needCopyResult() {
    return getFallbackRowsIfBroadcastRejected(true) == null
        && this.<Boolean>invokeSuper("needCopyResult");
  }

  /**
   * Waits for the broadcast. Returns the fallback's rows if it was rejected, and otherwise null.
   */
  private synchronized @Nullable RDD<InternalRow> getFallbackRowsIfBroadcastRejected(
      boolean inCodegen) {
    if (demotedRows == null) {
      try {
        (buildsLeft ? join.left() : join.right()).executeBroadcast();
      } catch (BroadcastTooLargeException rejection) {
        demotedRows = fallBackToShuffleJoin(rejection, inCodegen);
      }
    }
    return demotedRows;
  }

  private RDD<InternalRow> fallBackToShuffleJoin(
      BroadcastTooLargeException rejection, boolean inCodegen) {
    FallbackShuffleJoin fallback = new FallbackShuffleJoin(join, buildsLeft);
    String message =
        rejection.describeRejection()
            + " The join ran as a "
            + fallback.getStrategyName()
            + " instead.";
    StokerRuntime.reportFinding(
        Finding.of(KindIds.BROADCAST_DEMOTED, message).bytes(rejection.getRequiredBytes()),
        findJoinCallSite());
    SparkPlan streamed = buildsLeft ? join.right() : join.left();
    if (inCodegen && !(streamed instanceof InputAdapter)) {
      // The streamed side was part of the join's codegen stage, and now needs its own stage.
      streamed = new WholeStageCodegenExec(streamed, 0);
    }
    return fallback.execute(streamed.execute(), rejection.getBuildPlan().execute());
  }

  private @Nullable UserCallSite findJoinCallSite() {
    UserCallSite currentSite = StokerRuntime.findUserCallSite();
    Option<CallStack> planningCaller = node.getTagValue(PLANNING_CALLER);
    return currentSite == null && planningCaller.isDefined()
        ? planningCaller.get().findUserCallSite()
        : currentSite;
  }
}
