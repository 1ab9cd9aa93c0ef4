package shop

import org.specs2.mutable.Specification

class Specs2Spec extends Specification {
  sequential

  private lazy val shops = Shop.spark.range(5)

  "without Spark" >> { 1 + 1 must_== 2 }
  step(shops.cache())
  for (day <- 0 until 8) s"daily events $day" >> { Shop.loadEvents(day).persist().count() must_== 100000L }
  "price lookup" >> { Shop.lookUpPrices() must beTrue }
  "skipped" >> skipped
  step(shops.unpersist())
}
