package dev.stoker.spark.plan;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.least;
import static org.apache.spark.sql.functions.min;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Label propagation on a ring, by union or by self-join. After n iterations, node i has the label
 * max(0, i - n).
 */
final class LabelPropagation {
  private LabelPropagation() {}

  static Dataset<Row> createRing(SparkSession spark, int nodeCount) {
    return spark.range(0, nodeCount, 1, 2).withColumn("label", col("id"));
  }

  static UnaryOperator<Dataset<Row>> createUnionStep(int nodeCount) {
    return labels ->
        labels
            .unionByName(labels.select(col("id").plus(1).mod(nodeCount).as("id"), col("label")))
            .groupBy("id")
            .agg(min("label").as("label"));
  }

  static UnaryOperator<Dataset<Row>> createSelfJoinStep(int nodeCount) {
    return labels ->
        labels
            .as("a")
            .join(labels.as("b"), col("a.id").equalTo(col("b.id").plus(1).mod(nodeCount)))
            .select(col("a.id"), least(col("a.label"), col("b.label")).as("label"));
  }

  /** Caches and loads each iteration, and then unpersists the previous one. */
  static Dataset<Row> runCachedLoop(
      Dataset<Row> initial, UnaryOperator<Dataset<Row>> step, int iterationCount) {
    Dataset<Row> current = initial;
    for (int i = 0; i < iterationCount; i++) {
      Dataset<Row> next = step.apply(current).cache();
      next.count();
      current.unpersist();
      current = next;
    }
    return current;
  }

  static List<String> computeExpectedLabels(int nodeCount, int iterationCount) {
    return IntStream.range(0, nodeCount)
        .mapToObj(id -> "[" + id + "," + Math.max(0, id - iterationCount) + "]")
        .sorted()
        .toList();
  }
}
