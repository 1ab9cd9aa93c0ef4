package shop

import java.nio.file.Files
import org.apache.commons.io.FileUtils
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions.broadcast
import org.scalatest.{BeforeAndAfterAll, BeforeAndAfterEach}
import org.scalatest.funsuite.AnyFunSuite

object Spark {
  lazy val session: SparkSession = SparkSession
    .builder()
    .master("local[2]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.memory.fraction", "0.7")
    .getOrCreate()
}

/** Every test passes alone. Together, the caches of the first eight starve the ninth. */
class StarvingSuite extends AnyFunSuite {
  for (day <- 0 until 8) test(s"daily events $day") {
    val payload = s"concat(repeat('e', 640), id, $day)"
    val events = Spark.session.range(100000).selectExpr("id", payload).persist()
    assert(events.count() == 100000)
  }

  test("price lookup") {
    val prices = Spark.session.range(850000).selectExpr("id", "sha2(string(id), 512) AS label")
    val joined = Spark.session.range(3000000).join(broadcast(prices), "id")
    assert(joined.selectExpr("sum(length(label))").first().getLong(0) == 850000 * 128)
  }
}

/** Habits of real suites. Each passes on stock Spark, and is at risk from tuning or clean-up. */
class HabitsSuite extends AnyFunSuite with BeforeAndAfterAll with BeforeAndAfterEach {
  import Spark.session.implicits._

  private lazy val lookup = Spark.session.range(21).cache()
  private var forAll, forEach, shared: DataFrame = _

  override def beforeAll(): Unit = forAll = Spark.session.range(22).toDF().cache()
  override def afterAll(): Unit = forAll.unpersist()
  override def beforeEach(): Unit = forEach = Spark.session.range(23).toDF().cache()
  override def afterEach(): Unit = forEach.unpersist()

  test("caches of the set-up are no leaks") {
    assert(lookup.count() + forAll.count() + forEach.count() == 66)
  }

  test("row order after a shuffle") {
    val counts = "abcdef".map(_.toString).toDF("key").groupBy("key").count()
    assert(counts.select("key").as[String].collect().mkString == "cbafed")
  }

  test("first use fills a shared cache") {
    val source = Files.createTempDirectory("shop").toFile
    Spark.session.range(1000).write.mode("overwrite").parquet(source.getPath)
    shared = Spark.session.read.parquet(source.getPath).cache()
    assert(shared.count() == 1000)
    FileUtils.deleteDirectory(source)
  }

  test("later use outlives the source") {
    assert(shared.selectExpr("sum(id)").first().getLong(0) == 499500)
  }
}
