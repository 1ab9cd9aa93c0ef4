package shop;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static shop.Shop.REGIONS;
import static shop.Shop.SPARK;
import static shop.Shop.collectPairs;
import static shop.Shop.collectSortedIds;

import java.util.LongSummaryStatistics;

class JoinsTest {
  @EachShop
  void inner(Shop shop) {
    var joined = shop.orders().join(shop.customers().hint("merge"), "customer");
    assertEquals(shop.findIds(o -> REGIONS.containsKey(o.customer())), collectSortedIds(joined));
  }

  @EachShop
  void left(Shop shop) {
    var joined = shop.orders().join(broadcast(shop.customers()), "customer", "left");
    assertEquals(
        shop.mapById(o -> REGIONS.get(o.customer())), collectPairs(joined.select("id", "region")));
  }

  @EachShop
  void anti(Shop shop) {
    var unknown = shop.orders().join(shop.customers(), "customer", "anti");
    assertEquals(shop.findIds(o -> !REGIONS.containsKey(o.customer())), collectSortedIds(unknown));
  }

  @EachShop
  void full(Shop shop) {
    var joined = shop.orders().join(shop.customers(), "customer", "full");
    assertEquals(shop.rows.size(), joined.selectExpr("count(id)").first().getLong(0));
  }

  @EachShop
  void unequal(Shop shop) {
    var cheaper = shop.orders().as("a").join(shop.orders().as("b"), expr("a.amount < b.amount"));
    assertEquals(shop.rows.size() * (shop.rows.size() - 1) / 2, cheaper.count());
  }

  @EachShop
  void except(Shop shop) {
    var rest = shop.orders().union(shop.orders()).except(shop.orders().where("amount > 99"));
    assertEquals(shop.findIds(o -> o.amount() <= 99), collectSortedIds(rest));
  }

  @EachShop
  void subquery(Shop shop) {
    shop.orders().createOrReplaceTempView("orders");
    var above = SPARK.sql("SELECT id FROM orders WHERE amount > (SELECT avg(amount) FROM orders)");
    double mean = shop.rows.stream().mapToLong(Shop.Order::amount).average().orElseThrow();
    assertEquals(shop.findIds(o -> o.amount() > mean), collectSortedIds(above));
  }

  @EachShop
  void commonTable(Shop shop) {
    shop.orders().createOrReplaceTempView("orders");
    String best = "WITH best AS (SELECT item, max(amount) amount FROM orders GROUP BY item) ";
    var actual = SPARK.sql(best + "SELECT item, amount FROM orders JOIN best USING (item, amount)");
    assertEquals(shop.aggregateByItem(LongSummaryStatistics::getMax), collectPairs(actual));
  }
}
