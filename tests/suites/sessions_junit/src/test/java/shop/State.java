package shop;

import static org.apache.spark.sql.types.DataTypes.IntegerType;

import java.io.File;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;

/** Every kind of state, always under the same names. */
final class State {
  private State() {}

  /** Returns a file of the table. */
  static File create(SparkSession spark, int rows) throws Exception {
    spark.range(5).cache().count();
    spark.range(rows).createTempView("a_view");
    spark.range(rows).createGlobalTempView("a_global_view");
    spark.udf().register("a_function", (UDF0<Integer>) () -> rows, IntegerType);
    spark.sql("CREATE DATABASE shop");
    spark.range(0, rows, 1, 1).write().format("json").saveAsTable("shop.orders");
    spark.sql("CREATE TABLE a_table (n INT) USING csv");
    spark.conf().set("own.key", rows);
    var never = spark.readStream().format("rate").option("rowsPerSecond", 1).load().where("false");
    never.writeStream().format("noop").queryName("a_stream").start();
    return new File(spark.table("shop.orders").inputFiles()[0].replaceFirst("^file:", ""));
  }

  static Map<String, Boolean> getPresenceByKind(SparkSession spark) {
    return Map.of(
        "cache", spark.range(5).storageLevel().useMemory(),
        "view", spark.catalog().tableExists("a_view"),
        "global view", spark.catalog().tableExists("global_temp.a_global_view"),
        "function", spark.catalog().functionExists("a_function"),
        "database", spark.catalog().databaseExists("shop"),
        "table", spark.catalog().tableExists("a_table"),
        "setting", spark.conf().getOption("own.key").isDefined(),
        "stream", spark.streams().active().length > 0);
  }

  static List<String> listKinds(SparkSession spark, boolean present) {
    var presence = getPresenceByKind(spark);
    return presence.keySet().stream().filter(kind -> presence.get(kind) == present).toList();
  }
}
