package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static shop.Shop.SCHEMA;
import static shop.Shop.SPARK;
import static shop.Shop.collectPairs;
import static shop.Shop.collectSortedIds;

import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  @TempDir Path directory;

  @EachShop
  void parquet(Shop shop) {
    shop.orders().write().partitionBy("customer").parquet(path());
    var read = SPARK.read().parquet(path()).where("customer < 3");
    assertEquals(shop.findIds(o -> o.customer() < 3), collectSortedIds(read));
  }

  @EachShop
  void orc(Shop shop) {
    shop.orders().write().orc(path());
    assertEquals(
        shop.mapById(Shop.Order::amount),
        collectPairs(SPARK.read().orc(path()).select("id", "amount")));
  }

  @EachShop
  void csv(Shop shop) {
    shop.orders().write().option("header", true).csv(path());
    var read = SPARK.read().option("header", true).option("inferSchema", true).csv(path());
    assertEquals(shop.mapById(Shop.Order::coupon), collectPairs(read.select("id", "coupon")));
  }

  @EachShop
  void json(Shop shop) {
    shop.orders().write().json(path());
    var read = SPARK.read().schema(SCHEMA).json(path());
    assertEquals(shop.mapById(Shop.Order::item), collectPairs(read.select("id", "item")));
  }

  @EachShop
  void streams(Shop shop) throws Exception {
    var large = drainStream(stream(shop).where("amount > 99"), "append");
    assertEquals(shop.findIds(o -> o.amount() > 99), collectSortedIds(large));
  }

  @Test
  void streamsWithState() throws Exception {
    Shop shop = new Shop(1);
    var sums = drainStream(stream(shop).groupBy("item").sum("amount"), "complete");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getSum), collectPairs(sums));
  }

  @Test
  void deletesFromDelta() {
    Shop shop = new Shop(1);
    shop.orders().write().format("delta").save(path());
    SPARK.sql("DELETE FROM delta.`" + path() + "` WHERE amount > 99");
    assertEquals(
        shop.findIds(o -> o.amount() <= 99),
        collectSortedIds(SPARK.read().format("delta").load(path())));
  }

  private String path() {
    return directory.resolve("orders").toString();
  }

  private Dataset<Row> stream(Shop shop) {
    shop.orders().write().json(path());
    return SPARK.readStream().schema(SCHEMA).json(path());
  }

  private static Dataset<Row> drainStream(Dataset<Row> stream, String mode) throws Exception {
    var writer = stream.writeStream().format("memory").queryName("sink").outputMode(mode);
    writer.trigger(Trigger.AvailableNow()).start().awaitTermination();
    return SPARK.table("sink");
  }
}
