package dev.stoker.junit;

import org.apache.spark.sql.SparkSession;

/** The assertions work in any session, so their tests make their own. */
final class PlainSession {
  private PlainSession() {}

  static SparkSession get() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.warehouse.dir", "target/warehouse")
        .getOrCreate();
  }
}
