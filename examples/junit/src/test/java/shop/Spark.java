package shop;

import org.apache.spark.sql.SparkSession;

/** One session for all tests, held in a static field as many suites do. */
final class Spark {
  static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.memory.fraction", "0.7")
          .getOrCreate();

  private Spark() {}
}
