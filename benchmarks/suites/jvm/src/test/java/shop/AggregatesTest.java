package shop;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.countDistinct;
import static org.apache.spark.sql.functions.desc;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.rank;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static shop.Shop.collectPairs;

import java.util.Comparator;
import java.util.LongSummaryStatistics;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Window;
import scala.Tuple2;

class AggregatesTest {
  @EachShop
  void sums(Shop shop) {
    var sums = shop.orders().groupBy("item").sum("amount");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getSum), collectPairs(sums));
  }

  @EachShop
  void means(Shop shop) {
    var means = shop.orders().groupBy("item").avg("amount");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getAverage), collectPairs(means));
  }

  @EachShop
  void countsDistinct(Shop shop) {
    var counts = shop.orders().groupBy("item").agg(countDistinct("amount"));
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getCount), collectPairs(counts));
  }

  @EachShop
  void rollsUp(Shop shop) {
    var expected = shop.aggregateByItem(LongSummaryStatistics::getCount);
    expected.put(null, (long) shop.rows.size());
    assertEquals(expected, collectPairs(shop.orders().rollup("item").count()));
  }

  @EachShop
  void pivots(Shop shop) {
    var row = shop.orders().groupBy().pivot("item").max("amount").first();
    shop.aggregateByItem(LongSummaryStatistics::getMax)
        .forEach((item, most) -> assertEquals(most, row.getAs((String) item)));
  }

  @EachShop
  void sorts(Shop shop) {
    var sorted = shop.orders().orderBy("amount").select("id").as(Encoders.INT());
    var expected = shop.rows.stream().sorted(Comparator.comparing(Shop.Order::amount));
    assertEquals(expected.map(Shop.Order::id).toList(), sorted.collectAsList());
  }

  @EachShop
  void caches(Shop shop) {
    var orders = shop.orders().cache();
    assertEquals(shop.rows.size(), orders.count());
    var minima = orders.groupBy("item").min("amount");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getMin), collectPairs(minima));
    orders.unpersist();
  }

  @EachShop
  void ranks(Shop shop) {
    var rank = rank().over(Window.partitionBy("item").orderBy(desc("amount")));
    var best = shop.orders().withColumn("rank", rank).where("rank = 1").select("item", "amount");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getMax), collectPairs(best));
  }

  @EachShop
  void lags(Shop shop) {
    var before = shop.orders().select(col("id"), lag("amount", 1).over(Window.orderBy("id")));
    assertEquals(
        shop.mapById(o -> o.id() == 0 ? null : shop.rows.get(o.id() - 1).amount()),
        collectPairs(before));
  }

  @EachShop
  void reducesAnRdd(Shop shop) {
    var amounts =
        shop.orders().javaRDD().mapToPair(r -> new Tuple2<>(r.getString(2), r.getLong(3)));
    var sums = amounts.reduceByKey(Long::sum).collectAsMap();
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getSum), sums);
  }
}
