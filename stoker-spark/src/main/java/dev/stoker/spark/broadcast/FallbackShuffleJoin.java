package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.BroadcastJoinAccessor;
import dev.stoker.spark.compat.CaseClassFactory;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.PhysicalOperatorFactory;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Computes a broadcast join without a broadcast, with the same partitioning and row order. */
final class FallbackShuffleJoin {
  /**
   * By default a sort-merge join buffers all rows of one key on the heap, and its generated code
   * buffers all matches of one row.
   */
  private static final Map<String, String> SPILL_SKEWED_KEYS_CONF =
      Map.of(
          "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold", "4096",
          "spark.sql.codegen.wholeStage", "false");

  private final BaseJoinExec join;
  private final boolean buildsLeft;

  FallbackShuffleJoin(BaseJoinExec join, boolean buildsLeft) {
    this.join = join;
    this.buildsLeft = buildsLeft;
  }

  String getStrategyName() {
    if (join instanceof BroadcastNestedLoopJoinExec) {
      return "Cartesian product";
    }
    return needsHashJoin() ? "shuffled hash join" : "sort-merge join";
  }

  RDD<InternalRow> execute(RDD<InternalRow> streamed, RDD<InternalRow> build) {
    if (streamed.getNumPartitions() == 0) {
      return streamed;
    }
    RowOrderRestorer restorer = new RowOrderRestorer(streamed.getNumPartitions());
    Supplier<SparkPlan> plan =
        () -> {
          SparkPlan streamedScan =
              restorer.addPositionColumns(
                  CatalystTreeUtils.getOutput(getSide(!buildsLeft)), streamed);
          SparkPlan buildScan =
              PhysicalOperatorFactory.createRddScan(
                  CatalystTreeUtils.getOutput(getSide(buildsLeft)), build);
          SparkPlan joined =
              buildsLeft
                  ? createJoin(buildScan, streamedScan)
                  : createJoin(streamedScan, buildScan);
          return restorer.restoreOrder(CatalystTreeUtils.getOutput((SparkPlan) join), joined);
        };
    return PhysicalOperatorFactory.prepareForExecution(
            (SparkPlan) join, SPILL_SKEWED_KEYS_CONF, plan)
        .execute();
  }

  private SparkPlan createJoin(SparkPlan left, SparkPlan right) {
    if (!(join instanceof BroadcastHashJoinExec hashJoin)) {
      return new CartesianProductExec(left, right, join.condition());
    }
    List<Expression> leftKeys = BroadcastJoinAccessor.getLeftKeys(join);
    List<Expression> rightKeys = BroadcastJoinAccessor.getRightKeys(join);
    if (needsHashJoin()) {
      return CaseClassFactory.create(
          ShuffledHashJoinExec.class,
          ScalaInterop.toSeq(leftKeys),
          ScalaInterop.toSeq(rightKeys),
          join.joinType(),
          hashJoin.buildSide(),
          join.condition(),
          left,
          right,
          /* isSkewJoin */ false);
    }
    SparkPlan filteredLeft =
        hashJoin.isNullAwareAntiJoin()
            ? applyNotInNullSemantics(left, leftKeys, right, rightKeys)
            : left;
    return CaseClassFactory.create(
        SortMergeJoinExec.class,
        ScalaInterop.toSeq(leftKeys),
        ScalaInterop.toSeq(rightKeys),
        join.joinType(),
        join.condition(),
        filteredLeft,
        right);
  }

  /**
   * Reduces {@code NOT IN} to an anti join. The list is not empty, since its broadcast was
   * rejected, so they differ in two cases: a null value never matches, and no value matches if the
   * list contains a null.
   */
  private static SparkPlan applyNotInNullSemantics(
      SparkPlan values, List<Expression> valueKeys, SparkPlan list, List<Expression> listKeys) {
    boolean listHasNull =
        new FilterExec(new IsNull(listKeys.get(0)), list).executeTake(1).length > 0;
    Expression condition = listHasNull ? Literal.FalseLiteral() : new IsNotNull(valueKeys.get(0));
    return new FilterExec(condition, values);
  }

  /** Spark 4's join for scalar subqueries has no sort-merge form. */
  private boolean needsHashJoin() {
    return join.joinType().toString().equals("LeftSingle");
  }

  private SparkPlan getSide(boolean left) {
    return left ? join.left() : join.right();
  }
}
