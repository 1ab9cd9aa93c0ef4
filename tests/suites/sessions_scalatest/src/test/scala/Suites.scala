import dev.stoker.scalatest.SparkSuite
import org.scalatest.BeforeAndAfterAll
import org.scalatest.funsuite.AnyFunSuite

class IsolationSuite extends AnyFunSuite with BeforeAndAfterAll with SparkSuite {
  override def beforeAll(): Unit = spark.range(3).createTempView("shared")

  test("makes state") {
    sparkSetting("own.key", "1")
    spark.range(5).cache().createTempView("a_view")
    spark.sql("CREATE TABLE a_table (n INT) USING csv")
    assert(spark.conf.get("own.key") == "1")
  }

  test("finds only the suite's") {
    assert(Seq("shared", "a_view", "a_table").filter(spark.catalog.tableExists) == Seq("shared"))
    assert(!spark.range(5).storageLevel.useMemory && spark.conf.getOption("own.key").isEmpty)
  }

  test("over budget") {
    sparkBudget(shuffles = 0)
    spark.range(2).repartition(3).collect()
  }
}

class StaticSuite extends AnyFunSuite with SparkSuite {
  sparkSetting("spark.master", "local[1]")

  test("gets a new context") {
    assert(spark.sparkContext.master == "local[1]" && !spark.catalog.tableExists("shared"))
  }
}
