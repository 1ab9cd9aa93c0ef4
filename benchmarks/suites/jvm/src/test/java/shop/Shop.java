package shop;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A small random shop, both as plain Java and as DataFrames, so that tests can check one by the
 * other.
 */
final class Shop {
  record Order(int id, int customer, String item, long amount, String coupon) {}

  static final SparkSession SPARK = Sessions.SHARED;
  static final StructType SCHEMA =
      StructType.fromDDL("id int, customer int, item string, amount long, coupon string");
  static final Map<Integer, String> REGIONS = Map.of(0, "north", 1, "south", 2, "north", 9, "west");
  private static final List<String> ITEMS = List.of("green tea", "coffee", "rye bread", "salt");

  final List<Order> rows = new ArrayList<>();

  Shop(int seed) {
    Random random = new Random(seed);
    for (int amount : random.ints(1, 500).distinct().limit(10 + 8 * seed).toArray()) {
      String coupon = random.nextBoolean() ? "spring" : null;
      rows.add(
          new Order(rows.size(), random.nextInt(5), ITEMS.get(random.nextInt(4)), amount, coupon));
    }
  }

  static Stream<Shop> all() {
    return IntStream.range(0, 6).mapToObj(Shop::new);
  }

  Dataset<Row> orders() {
    Function<Order, Row> row = o -> RowFactory.create(o.id, o.customer, o.item, o.amount, o.coupon);
    return SPARK.createDataFrame(rows.stream().map(row).toList(), SCHEMA);
  }

  Dataset<Row> customers() {
    List<Row> all = new ArrayList<>();
    REGIONS.forEach((customer, region) -> all.add(RowFactory.create(customer, region)));
    return SPARK.createDataFrame(all, StructType.fromDDL("customer int, region string"));
  }

  Map<Object, Object> aggregateByItem(Function<LongSummaryStatistics, Object> summary) {
    Map<Object, Object> values = new HashMap<>();
    rows.stream()
        .collect(groupingBy(Order::item, summarizingLong(Order::amount)))
        .forEach((item, amounts) -> values.put(item, summary.apply(amounts)));
    return values;
  }

  Map<Object, Object> mapById(Function<Order, Object> value) {
    Map<Object, Object> values = new HashMap<>();
    rows.forEach(order -> values.put(order.id, value.apply(order)));
    return values;
  }

  List<Integer> findIds(Predicate<Order> predicate) {
    return rows.stream().filter(predicate).map(Order::id).toList();
  }

  static Map<Object, Object> collectPairs(Dataset<Row> dataset) {
    Map<Object, Object> values = new HashMap<>();
    dataset.collectAsList().forEach(row -> values.put(row.get(0), row.get(1)));
    return values;
  }

  static List<Integer> collectSortedIds(Dataset<Row> dataset) {
    return dataset.collectAsList().stream().map(row -> row.<Integer>getAs("id")).sorted().toList();
  }

  @Override
  public String toString() {
    return rows.size() + " orders";
  }
}
