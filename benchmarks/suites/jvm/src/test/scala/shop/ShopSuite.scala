package shop

import java.nio.file.Files
import java.time.LocalDate

import scala.util.Random

import org.apache.commons.io.FileUtils
import org.apache.spark.sql.{DataFrame, Dataset, SparkSession}
import org.scalatest.funsuite.AnyFunSuite

case class Sale(id: Int, store: Int, item: String, amount: Long, day: LocalDate, tags: Seq[String])

case class Store(store: Int, city: String)

/** Each check runs on several random sets of sales, and compares Spark with Scala's collections. */
abstract class ShopSuite extends AnyFunSuite {
  val spark: SparkSession = Sessions.SHARED
  val stores: Seq[Store] = Seq(Store(0, "Oslo"), Store(1, "Lima"), Store(2, "Oslo"), Store(9, "Pune"))

  def check(name: String, sets: Int = 6)(body: Seq[Sale] => Any): Unit =
    for (seed <- 0 until sets) test(s"$name, set $seed")(body(sales(seed)))

  def assertSameRows[T](actual: Dataset[T], expected: Iterable[T]): Unit =
    assert(countOccurrences(actual.collect()) == countOccurrences(expected))

  def assertSameIds(actual: DataFrame, expected: Seq[Sale]): Unit =
    assert(actual.collect().map(_.getAs[Int]("id")).sorted.toSeq == expected.map(_.id))

  def aggregateByItem[T](sales: Seq[Sale])(summary: Seq[Long] => T): Seq[(String, T)] =
    sales.groupBy(_.item).toSeq.map { case (item, group) => item -> summary(group.map(_.amount)) }

  def withTempPath(body: String => Any): Unit = {
    val directory = Files.createTempDirectory("shop")
    try body(directory.resolve("sales").toString)
    finally FileUtils.deleteDirectory(directory.toFile)
  }

  private def countOccurrences[T](items: Iterable[T]) = items.toSeq.groupBy(identity).mapValues(_.size)

  private def sales(seed: Int): Seq[Sale] = {
    val random = new Random(seed)
    val items = Seq("green tea", "coffee", "rye bread", "salt")
    random.shuffle((1L to 500L).toList).take(10 + 8 * seed).zipWithIndex.map { case (amount, id) =>
      val day = LocalDate.of(2024, 1, 1).plusDays(random.nextInt(90))
      val tags = Seq("new", "gift", "bulk").filter(_ => random.nextBoolean())
      Sale(id, random.nextInt(5), items(random.nextInt(4)), amount, day, tags)
    }
  }
}
