package dev.stoker.spark.broadcast;

import dev.stoker.core.Bytes;
import dev.stoker.spark.compat.GeneratedPlanNodeSubclass;
import dev.stoker.spark.compat.PlanNodeMethodOverrides;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction2;
import scala.runtime.BoxedUnit;

/**
 * Collects the rows of a broadcast in one job, as Spark does, and reports them to a {@link
 * BroadcastMemoryTracker}.
 */
final class BroadcastRowCollector extends PlanNodeMethodOverrides<InputAdapter> {
  private static final GeneratedPlanNodeSubclass<InputAdapter, BroadcastRowCollector> SUBCLASS =
      new GeneratedPlanNodeSubclass<>(
          MethodHandles.lookup(), InputAdapter.class, BroadcastRowCollector.class);

  /** A task result is copied on both the executor and the driver. */
  private static final int COPIES_IN_TRANSIT = 4;

  /** How many results Spark's driver fetches at a time. */
  private static final int RESULTS_IN_TRANSIT = 4;

  private BroadcastMemoryTracker tracker;
  private Supplier<String> jobTag;

  @SuppressWarnings(
      "NullAway.Init") // Only createCollectorPlanNode() creates a node, and it sets the fields.
  BroadcastRowCollector(InputAdapter node) {
    super(node);
  }

  static SparkPlan createCollectorPlanNode(
      SparkPlan rows, BroadcastMemoryTracker tracker, Supplier<String> jobTag) {
    InputAdapter node = SUBCLASS.createNode(rows);
    BroadcastRowCollector overrides = SUBCLASS.getOverrides(node);
    overrides.tracker = tracker;
    overrides.jobTag = jobTag;
    return node;
  }

  public Tuple2<Object, scala.collection.Iterator<InternalRow>> executeCollectIterator() {
    runCollectJob(node.child().execute());
    Deque<byte[]> batches = tracker.takeBatchesForRelationBuild();
    long rows = batches.stream().mapToLong(RowBatchCodec::getRowCount).sum();
    return new Tuple2<>(rows, JavaConverters.asScalaIterator(decodeRows(batches)));
  }

  private void runCollectJob(RDD<InternalRow> rows) {
    SparkContext context = rows.sparkContext();
    long heapBytes = Runtime.getRuntime().maxMemory();
    if (!context.isLocal()) {
      long executorHeapBytes = context.executorMemory() * Bytes.MB;
      tracker.setExecutorHeapBytes(executorHeapBytes);
      heapBytes = Math.min(heapBytes, executorHeapBytes);
    }
    int concurrentResultCount = Math.max(1, Math.min(RESULTS_IN_TRANSIT, rows.getNumPartitions()));
    long maxResultBytes = heapBytes / COPIES_IN_TRANSIT / concurrentResultCount;
    // spark.driver.maxResultSize applies only to task results, which are safe if it is small.
    long sparkMaxResultBytes = context.conf().getSizeAsBytes("spark.driver.maxResultSize", "0");
    boolean bypassesTaskResults = sparkMaxResultBytes == 0 || sparkMaxResultBytes > maxResultBytes;
    try (CollectBatchesTask task =
        new CollectBatchesTask(bypassesTaskResults ? tracker : null, maxResultBytes)) {
      context.runJob(
          rows, task, createResultHandler(context, maxResultBytes), ClassTag$.MODULE$.Any());
    }
  }

  /** Handles task results. Tasks in the driver's JVM have usually called the tracker directly. */
  private AbstractFunction2<Object, Object, BoxedUnit> createResultHandler(
      SparkContext context, long maxResultBytes) {
    return new AbstractFunction2<>() {
      @Override
      public BoxedUnit apply(Object partitionIndex, Object result) {
        if (result == null) {
          tracker.rejectOversizedResult(maxResultBytes * COPIES_IN_TRANSIT);
        } else if (result instanceof byte[][] encodedBatches) {
          List<byte[]> batches = Arrays.asList(encodedBatches);
          if (batches.stream().allMatch(tracker::tryAddBatchToTotals)) {
            tracker.tryStorePartitionBatches((Integer) partitionIndex, batches);
          }
        }
        if (tracker.getRejection() != null && !context.isLocal()) {
          context.cancelJobsWithTag(jobTag.get());
        }
        return BoxedUnit.UNIT;
      }
    };
  }

  /** Releases each batch once it is decoded, so that the relation can reuse its heap. */
  private Iterator<InternalRow> decodeRows(Deque<byte[]> batches) {
    int fieldCount = node.child().schema().length();
    RowBatchCodec codec = new RowBatchCodec();
    return new Iterator<>() {
      private Iterator<InternalRow> batch = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        if (!batch.hasNext() && !batches.isEmpty()) {
          byte[] next = batches.removeFirst();
          tracker.requireFreeHeapForNextBatch(batches.isEmpty());
          batch = codec.decodeBatch(next, fieldCount).iterator();
        }
        return batch.hasNext();
      }

      @Override
      public InternalRow next() {
        var unused = hasNext();
        return batch.next();
      }
    };
  }
}
