package shop

import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.Future
import scala.concurrent.duration._

class MUnitSuite extends munit.FunSuite {
  override val munitTimeout: Duration = 10.minutes

  private def countEvents(day: Int): Unit = assertEquals(Shop.loadEvents(day).persist().count(), 100000L)

  test("without Spark")(assertEquals(1 + 1, 2))
  for (day <- 0 until 4) test(s"daily events $day")(countEvents(day))
  for (day <- 4 until 8) test(s"daily events $day")(Future(countEvents(day)))
  test("price lookup")(assert(Shop.lookUpPrices()))
  test("skipped")(assume(false))
}
