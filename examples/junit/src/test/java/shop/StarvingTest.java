package shop;

import static org.apache.spark.sql.functions.broadcast;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every test passes alone. Together, the caches of the first eight starve the ninth. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class StarvingTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void dailyEvents(int day) {
    String payload = "concat(repeat('e', 640), id, " + day + ")";
    Dataset<Row> events = Spark.SESSION.range(100_000).selectExpr("id", payload).persist();
    assertEquals(100_000, events.count());
  }

  @Test
  void priceLookup() {
    Dataset<Row> prices =
        Spark.SESSION.range(850_000).selectExpr("id", "sha2(string(id), 512) AS label");
    Dataset<Row> joined = Spark.SESSION.range(3_000_000).join(broadcast(prices), "id");
    assertEquals(850_000 * 128, joined.selectExpr("sum(length(label))").first().getLong(0));
  }

  @Test
  void smallReport() {
    assertEquals(3, Spark.SESSION.range(3).count());
  }
}
