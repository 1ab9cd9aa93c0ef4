package shop;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.split;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.upper;
import static org.apache.spark.sql.functions.when;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static shop.Shop.collectPairs;
import static shop.Shop.collectSortedIds;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

class ColumnsTest {
  @EachShop
  void filters(Shop shop) {
    var large = shop.orders().where(col("amount").gt(200).and(col("coupon").isNotNull()));
    assertEquals(
        shop.findIds(o -> o.amount() > 200 && o.coupon() != null), collectSortedIds(large));
  }

  @EachShop
  void bands(Shop shop) {
    var banded =
        shop.orders().select(col("id"), when(col("amount").lt(99), "low").otherwise("high"));
    assertEquals(shop.mapById(o -> o.amount() < 99 ? "low" : "high"), collectPairs(banded));
  }

  @EachShop
  void strings(Shop shop) {
    var shouted = shop.orders().select(col("id"), upper(col("item")));
    assertEquals(shop.mapById(o -> o.item().toUpperCase(Locale.ROOT)), collectPairs(shouted));
  }

  @EachShop
  void dates(Shop shop) {
    var due = shop.orders().selectExpr("id", "string(date_add(date'2024-01-01', int(amount)))");
    var start = LocalDate.of(2024, 1, 1);
    assertEquals(shop.mapById(o -> start.plusDays(o.amount()).toString()), collectPairs(due));
  }

  @EachShop
  void decimals(Shop shop) {
    var tax = shop.orders().selectExpr("id", "cast(amount * 0.19 as decimal(9, 2))");
    assertEquals(shop.mapById(o -> BigDecimal.valueOf(o.amount() * 19, 2)), collectPairs(tax));
  }

  @EachShop
  void nulls(Shop shop) {
    assertEquals(
        shop.findIds(o -> o.coupon() != null), collectSortedIds(shop.orders().na().drop()));
  }

  @EachShop
  void explodes(Shop shop) {
    var words = shop.orders().select(col("id"), explode(split(col("item"), " ")));
    assertEquals(
        shop.findIds(o -> o.item().endsWith("tea")), collectSortedIds(words.where("col = 'tea'")));
  }

  @EachShop
  void json(Shop shop) {
    var parsed = expr("from_json(to_json(struct(amount)), 'amount long').amount");
    assertEquals(
        shop.mapById(Shop.Order::amount), collectPairs(shop.orders().select(col("id"), parsed)));
  }

  @EachShop
  void callsAFunction(Shop shop) {
    var length = udf((UDF1<String, Integer>) String::length, DataTypes.IntegerType);
    var lengths = shop.orders().select(col("id"), length.apply(col("item")));
    assertEquals(shop.mapById(o -> o.item().length()), collectPairs(lengths));
  }

  @EachShop
  void missesAColumn(Shop shop) {
    assertThrows(AnalysisException.class, () -> shop.orders().select("price"));
  }
}
