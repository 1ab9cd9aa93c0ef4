package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.ExpressionAccessor;
import dev.stoker.spark.compat.PhysicalOperatorFactory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Tags each streamed row with its partition and index, and restores both after a shuffle join. A
 * broadcast join preserves the streamed side's partitioning and order, and the operators above it
 * were planned to rely on that.
 */
final class RowOrderRestorer {
  private final Attribute partitionKey =
      ExpressionAccessor.createAttribute("address", DataTypes.IntegerType);
  private final Attribute rowIndex =
      ExpressionAccessor.createAttribute("index", DataTypes.LongType);
  private final int partitionCount;

  RowOrderRestorer(int partitionCount) {
    this.partitionCount = partitionCount;
  }

  /** Returns a scan of {@code rows} with the partition key and the row index appended. */
  SparkPlan addPositionColumns(List<Attribute> columns, RDD<InternalRow> rows) {
    List<Attribute> withPosition = new ArrayList<>(columns);
    withPosition.addAll(List.of(partitionKey, rowIndex));
    return PhysicalOperatorFactory.createRddScan(
        withPosition,
        rows.toJavaRDD()
            .mapPartitionsWithIndex(new PositionAppender(findHashKeyForEachPartition()), false)
            .rdd());
  }

  SparkPlan restoreOrder(List<Attribute> columns, SparkPlan joined) {
    SparkPlan repartitioned =
        PhysicalOperatorFactory.createShuffle(
            PhysicalOperatorFactory.createHashPartitioning(partitionKey, partitionCount), joined);
    return PhysicalOperatorFactory.createProject(
        columns, PhysicalOperatorFactory.createPartitionSort(rowIndex, repartitioned));
  }

  /** Returns, for each partition, a key that Spark's hash partitioning maps to it. */
  private int[] findHashKeyForEachPartition() {
    Expression key = new BoundReference(0, DataTypes.IntegerType, false);
    Expression partitionId =
        PhysicalOperatorFactory.createHashPartitioning(key, partitionCount).partitionIdExpression();
    int[] partitionKeys = new int[partitionCount];
    BitSet coveredPartitions = new BitSet(partitionCount);
    for (int candidate = 0; coveredPartitions.nextClearBit(0) < partitionCount; candidate++) {
      int partitionIndex =
          (Integer) partitionId.eval(new GenericInternalRow(new Object[] {candidate}));
      partitionKeys[partitionIndex] = candidate;
      coveredPartitions.set(partitionIndex);
    }
    return partitionKeys;
  }

  private static final class PositionAppender
      implements Function2<Integer, Iterator<InternalRow>, Iterator<InternalRow>> {
    private static final long serialVersionUID = 1;

    private final int[] partitionKeys;

    PositionAppender(int[] partitionKeys) {
      this.partitionKeys = partitionKeys;
    }

    @Override
    public Iterator<InternalRow> call(Integer partitionIndex, Iterator<InternalRow> rows) {
      Object[] position = {partitionKeys[partitionIndex], 0L};
      JoinedRow withPosition = new JoinedRow().withRight(new GenericInternalRow(position));
      return new Iterator<>() {
        private long index;

        @Override
        public boolean hasNext() {
          return rows.hasNext();
        }

        @Override
        public InternalRow next() {
          position[1] = index++;
          return withPosition.withLeft(rows.next());
        }
      };
    }
  }
}
