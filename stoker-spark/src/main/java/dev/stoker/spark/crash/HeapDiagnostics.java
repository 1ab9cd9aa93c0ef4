package dev.stoker.spark.crash;

import dev.stoker.core.Bytes;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.compat.SQLAppStatusStoreAccessor;
import dev.stoker.spark.memory.HeapSizeChecker;
import dev.stoker.spark.track.BlockSizeReader;
import dev.stoker.spark.track.SessionRegistry;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;

/** Describes what occupied the heap when it ran out. The report adds the leaks of earlier tests. */
final class HeapDiagnostics {
  private HeapDiagnostics() {}

  static Finding.Builder createFinding(String summary, String error) {
    List<String> lines = new ArrayList<>(error.lines().limit(1).toList());
    lines.addAll(BlockSizeReader.describeCacheAndBroadcastHeapUsage());
    SparkSession session = SessionRegistry.findDefaultSession();
    if (session != null && !session.sparkContext().isStopped()) {
      List<SQLExecutionUIData> executions =
          SQLAppStatusStoreAccessor.listExecutions(session.sharedState().statusStore());
      long planTextLength =
          executions.stream()
              .mapToLong(execution -> String.valueOf(execution.physicalPlanDescription()).length())
              .sum();
      lines.add(
          "Plan text of "
              + executions.size()
              + " retained queries: "
              + Bytes.formatSize(planTextLength));
    }
    long maxHeapBytes = HeapSizeChecker.getMaxHeapBytes();
    return Finding.of(
            KindIds.HEAP_SPACE, summary + " The limit is " + Bytes.formatSize(maxHeapBytes) + ".")
        .fix(
            "Keep less data in memory at once, or raise the heap. "
                + HeapSizeChecker.formatHeapFix(2 * maxHeapBytes))
        .evidence(lines.stream().map(Evidence::of).toList());
  }
}
