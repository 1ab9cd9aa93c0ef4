import org.apache.spark.sql.SparkSession
import org.scalatest.funsuite.AnyFunSuite

class LeakSuite extends AnyFunSuite {
  test("leaks") {
    SparkSession.builder().master("local[1]").getOrCreate().range(9).cache().count()
  }
}
