package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Habits of real suites. Each passes on stock Spark, and is at risk from tuning or clean-up. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class HabitsTest {
  private static Dataset<Row> shared;

  @Test
  void rowOrderAfterAShuffle() {
    Dataset<Row> counts = letters("abcdef").groupBy("value").count();
    assertEquals("cbafed", String.join("", strings(counts.select("value"))));
  }

  @Test
  void partitionLayoutOfALocalFrame() {
    Dataset<Row> ids = letters("abc").repartition(2).selectExpr("string(spark_partition_id())");
    assertEquals(List.of("0", "1", "1"), strings(ids));
  }

  @Test
  void noTraceInTheJobDescription() {
    assertNull(Spark.SESSION.sparkContext().getLocalProperty("spark.job.description"));
  }

  @Test
  void firstUseFillsASharedCacheAndView(@TempDir Path directory) throws IOException {
    Path source = directory.resolve("source");
    Spark.SESSION.range(1000).write().parquet(source.toString());
    shared = Spark.SESSION.read().parquet(source.toString()).cache();
    shared.createOrReplaceTempView("week");
    assertEquals(1000, shared.count());
    FileUtils.deleteDirectory(source.toFile());
  }

  @Test
  void laterUseOutlivesTheSource() {
    assertEquals(499_500, shared.selectExpr("sum(id)").first().getLong(0));
    assertEquals(1000, Spark.SESSION.table("week").count());
  }

  private static Dataset<String> letters(String letters) {
    return Spark.SESSION.createDataset(List.of(letters.split("")), Encoders.STRING());
  }

  private static List<String> strings(Dataset<Row> column) {
    return column.as(Encoders.STRING()).collectAsList();
  }
}
