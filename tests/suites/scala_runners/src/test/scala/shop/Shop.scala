package shop

import org.apache.spark.sql.functions.broadcast
import org.apache.spark.sql.{DataFrame, SparkSession}

object Shop {
  lazy val spark: SparkSession =
    SparkSession.builder().master("local[2]").config("spark.memory.fraction", "0.7").getOrCreate()

  def loadEvents(day: Int): DataFrame =
    spark.range(100000).selectExpr("id", s"concat(repeat('e', 640), id, $day)")

  /** Runs out of heap once eight days of events are cached. */
  def lookUpPrices(): Boolean = {
    val prices = spark.range(850000).selectExpr("id", "sha2(string(id), 512) AS label")
    val joined = spark.range(3000000).join(broadcast(prices), "id")
    val isCorrect = joined.selectExpr("sum(length(label))").first().getLong(0) == 850000 * 128
    if (isCorrect) println("price lookup passed")
    isCorrect
  }
}
