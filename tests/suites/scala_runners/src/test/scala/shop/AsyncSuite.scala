package shop

import org.scalatest.funsuite.AsyncFunSuite
import scala.concurrent.{ExecutionContext, Future}

class AsyncSuite extends AsyncFunSuite {
  implicit override def executionContext: ExecutionContext = ExecutionContext.global

  test("without Spark")(Future(assert(1 + 1 == 2)))
  for (day <- 0 until 8) test(s"daily events $day") {
    Future(assert(Shop.loadEvents(day).persist().count() == 100000))
  }
  test("price lookup")(Future(assert(Shop.lookUpPrices())))
  test("skipped")(Future(cancel()))
}
