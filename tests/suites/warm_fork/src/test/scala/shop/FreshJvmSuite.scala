package shop

import org.apache.spark.sql.SparkSession
import org.scalatest.funsuite.AnyFunSuite

case class Order(id: Long, price: Long)

class FreshJvmSuite extends AnyFunSuite {
  test("sees no earlier run") {
    FreshJvmCheck.run()
    val spark = SparkSession.active
    import spark.implicits._
    val orders = Seq(Order(1, 0)).toDS().map(_.copy(price = new Price().getAmount))
    assert(orders.collect().toSeq == Seq(Order(1, sys.env("EXPECTED").toLong)))
  }
}
