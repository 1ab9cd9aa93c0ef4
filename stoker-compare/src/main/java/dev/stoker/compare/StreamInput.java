package dev.stoker.compare;

import dev.stoker.compare.support.SparkReflection;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.Product;

/** An in-memory streaming source, to which a test adds batches through a {@link StreamRun}. */
public final class StreamInput {
  final SparkSession spark;
  final StructType schema;
  private final Object memoryStream;
  private final Dataset<Row> dataFrame;

  public StreamInput(SparkSession spark, StructType schema) {
    this.spark = spark;
    this.schema = schema;
    memoryStream = SparkReflection.createMemoryStream(spark, schema);
    dataFrame = SparkReflection.getMemoryStreamDataFrame(memoryStream);
  }

  /** Returns the streaming DataFrame to pass to the code under test. */
  public Dataset<Row> frame() {
    return dataFrame;
  }

  /** Inspects the fields of {@code planLeaf} and not its identity, which a self-join changes. */
  boolean isSourceOfPlanLeaf(Product planLeaf) {
    return IntStream.range(0, planLeaf.productArity())
        .anyMatch(
            i -> SparkReflection.isMemoryStreamTable(planLeaf.productElement(i), memoryStream));
  }

  void addBatch(Dataset<Row> batch) {
    SparkComparisons.requireBatchDataset(batch, "batch");
    SparkComparisons.compareSchemas(batch.schema(), schema, new CompareOptions())
        .ifPresent(
            difference -> {
              throw new BadInputException(
                  "batch must have the schema of the stream input. " + difference.message());
            });
    SparkReflection.addMemoryStreamRows(memoryStream, batch.collectAsList());
  }
}
