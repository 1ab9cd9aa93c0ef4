package dev.stoker.spark.plan;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.spark.compat.ScalaInterop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.Console;

/**
 * Loops much longer than stock Spark can finish, in a 1 GB heap and with the default stack size.
 */
@Tag("spark")
@Tag("slow")
class LongLoopsTest extends PlanGuardTestBase {
  private static final int NODE_COUNT = 1024;

  @Test
  void aThousandIterationsStayBoundedAndSurviveBlockLoss() throws Exception {
    spark.conf().set("spark.sql.shuffle.partitions", "1");
    Dataset<Row> labels = runIterations(LabelPropagation.createRing(spark, NODE_COUNT), 200);
    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 200));
    int earlyTextLength = getExplainText(labels).length();
    int earlyStages = getStageCount();
    labels = runIterations(labels, 96);
    int stagesPer96 = getStageCount() - earlyStages;
    labels = runIterations(labels, 204);

    removeAllCachedBlocks();
    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 500));

    labels = runIterations(labels, 404);
    int lateStages = getStageCount();
    labels = runIterations(labels, 96);

    assertThat(collectSortedRows(labels))
        .isEqualTo(LabelPropagation.computeExpectedLabels(NODE_COUNT, 1000));
    // Skipped stages count too, so this would grow with the lineage.
    assertThat(getStageCount() - lateStages).isLessThan(stagesPer96 * 11 / 10);
    assertThat(getExplainText(labels).length()).isLessThan(earlyTextLength * 5 / 4);
    System.gc();
    Thread.sleep(500);
    assertThat(countCheckpointDirectories()).isBetween(1L, 30L);
  }

  @Test
  void explainAndShowStayShortWithDefaultThresholds() {
    spark.conf().set("spark.sql.adaptive.forceApply", "true");
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Console.withOut(
        printed,
        ScalaInterop.toFunction(
            () -> {
              Dataset<Row> dataFrame = spark.emptyDataFrame();
              for (int i = 0; i < 25; i++) {
                dataFrame =
                    dataFrame.withColumn("c" + i, lit(null)).cache().filter(col("c" + i).isNull());
                printed.reset();
                dataFrame.explain();
                dataFrame.show();
              }
              return dataFrame;
            }));

    assertThat(printed.toString(StandardCharsets.UTF_8))
        .contains("StokerCutScan", "|c24|")
        .hasSizeLessThan(5_000);
  }

  private Dataset<Row> runIterations(Dataset<Row> labels, int iterationCount) {
    return LabelPropagation.runCachedLoop(
        labels, LabelPropagation.createUnionStep(NODE_COUNT), iterationCount);
  }

  private void removeAllCachedBlocks() throws ReflectiveOperationException {
    BlockManager blocks = spark.sparkContext().env().blockManager();
    List<BlockId> cached =
        ScalaInterop.toJavaList(
            MethodUtils.invokeMethod(
                blocks,
                "getMatchingBlockIds",
                ScalaInterop.toFunction((BlockId id) -> id.isRDD())));
    assertThat(cached).isNotEmpty();
    cached.forEach(block -> blocks.removeBlock(block, true));
  }

  private long countCheckpointDirectories() throws IOException {
    try (Stream<Path> files =
        Files.list(Path.of(spark.sparkContext().env().driverTmpDir().get()))) {
      return files.filter(file -> file.getFileName().toString().startsWith("stoker-")).count();
    }
  }
}
