package shop

import org.apache.spark.sql.{AnalysisException, DataFrame}
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._
import org.apache.spark.sql.streaming.Trigger

class TypedSuite extends ShopSuite {
  import spark.implicits._

  check("filter")(sales => assertSameRows(sales.toDS.filter(_.amount > 200), sales.filter(_.amount > 200)))
  check("map")(sales => assertSameRows(sales.toDS.map(_.item.reverse), sales.map(_.item.reverse)))
  check("flatMap")(sales => assertSameRows(sales.toDS.flatMap(_.tags), sales.flatMap(_.tags)))
  check("distinct")(sales => assertSameRows(sales.toDS.map(_.store).distinct, sales.map(_.store).distinct))
  check("mapGroups") { sales =>
    val sums = sales.toDS.groupByKey(_.item).mapGroups((item, all) => item -> all.map(_.amount).sum)
    assertSameRows(sums, aggregateByItem(sales)(_.sum))
  }
  check("rdd") { sales =>
    val maxima = spark.sparkContext.parallelize(sales).map(s => s.item -> s.amount).reduceByKey(_ max _)
    assert(maxima.collect().toMap == aggregateByItem(sales)(_.max).toMap)
  }
  check("udf") { sales =>
    val shipping = udf((amount: Long) => if (amount > 99) 0 else 5)
    assertSameIds(sales.toDF.where(shipping($"amount") === 0), sales.filter(_.amount > 99))
  }
  check("dates") { sales =>
    assertSameRows(sales.toDF.select(month($"day")).as[Int], sales.map(_.day.getMonthValue))
  }
  check("strings") { sales =>
    val last = regexp_extract($"item", "\\w+$", 0)
    assertSameRows(sales.toDF.select(last).as[String], sales.map(_.item.split(" ").last))
  }
  check("explode")(s => assertSameRows(s.toDF.select(explode($"tags")).as[String], s.flatMap(_.tags)))
  check("a wrong type")(sales => assertThrows[AnalysisException](sales.toDF.as[Store]))
}

class AggregatesSuite extends ShopSuite {
  import spark.implicits._

  check("sum") { sales =>
    assertSameRows(sales.toDF.groupBy("item").sum("amount").as[(String, Long)], aggregateByItem(sales)(_.sum))
  }
  check("lists") { sales =>
    val lists = sales.toDF.groupBy("item").agg(sort_array(collect_list("amount")))
    assertSameRows(lists.as[(String, Seq[Long])], aggregateByItem(sales)(_.sorted))
  }
  check("cube") { sales =>
    val expected = aggregateByItem(sales)(_.size.toLong) :+ ((null: String) -> sales.size.toLong)
    assertSameRows(sales.toDF.cube("item").count().as[(String, Long)], expected)
  }
  check("distinct count") { sales =>
    assertSameRows(sales.toDF.agg(countDistinct("day")).as[Long], Seq(sales.map(_.day).distinct.size.toLong))
  }
  check("sort")(s => assert(s.toDS.orderBy("amount").collect().toSeq == s.sortBy(_.amount)))
  check("top three")(s => assertSameRows(s.toDS.orderBy($"amount".desc).limit(3), s.sortBy(-_.amount).take(3)))
  check("cache") { sales =>
    val cached = sales.toDS.cache()
    assert(cached.count() == sales.size)
    assertSameRows(cached.groupBy("item").min("amount").as[(String, Long)], aggregateByItem(sales)(_.min))
    cached.unpersist()
  }
  check("running total") { sales =>
    val running = sales.toDF.select(sum("amount").over(Window.orderBy("id"))).as[Long]
    assertSameRows(running, sales.scanLeft(0L)(_ + _.amount).tail)
  }
  check("first of each") { sales =>
    val position = row_number().over(Window.partitionBy("store").orderBy("id"))
    val firsts = sales.groupBy(_.store).values.map(_.head).toSeq.sortBy(_.id)
    assertSameIds(sales.toDF.withColumn("position", position).where("position = 1"), firsts)
  }
}

class JoinsSuite extends ShopSuite {
  import spark.implicits._

  private def hasStore(sale: Sale) = stores.exists(_.store == sale.store)

  check("merge")(s => assertSameIds(s.toDF.join(stores.toDF.hint("merge"), "store"), s.filter(hasStore)))
  check("semi")(s => assertSameIds(s.toDF.join(stores.toDF, Seq("store"), "semi"), s.filter(hasStore)))
  check("anti")(s => assertSameIds(s.toDF.join(stores.toDF, Seq("store"), "anti"), s.filterNot(hasStore)))
  check("full")(s => assertSameIds(s.toDF.join(stores.toDF, Seq("store"), "full").na.drop(Seq("id")), s))
  check("cross")(s => assert(s.toDF.crossJoin(stores.toDF).count() == s.size * stores.size))
  check("typed") { sales =>
    val joined = sales.toDS.as("a").joinWith(stores.toDS.as("b"), $"a.store" === $"b.store")
    assertSameRows(joined, for (sale <- sales; store <- stores if sale.store == store.store) yield sale -> store)
  }
  check("intersect")(s => assertSameRows(s.drop(3).toDS.intersect(s.take(8).toDS), s.slice(3, 8)))
  check("correlated subquery") { sales =>
    sales.toDF.createOrReplaceTempView("sales")
    val best = spark.sql("""SELECT item, amount FROM sales a
                            WHERE amount = (SELECT max(amount) FROM sales b WHERE a.item = b.item)""")
    assertSameRows(best.as[(String, Long)], aggregateByItem(sales)(_.max))
  }
}

class FilesSuite extends ShopSuite {
  import spark.implicits._

  private def runStream(sales: Seq[Sale], path: String, mode: String)(query: DataFrame => DataFrame) = {
    sales.toDF.write.json(path)
    val writer = query(spark.readStream.schema(sales.toDF.schema).json(path)).writeStream
    writer.format("memory").queryName("sink").outputMode(mode).trigger(Trigger.AvailableNow)
    writer.start().awaitTermination()
    spark.table("sink")
  }

  for (format <- Seq("parquet", "orc", "json")) check(format) { sales =>
    withTempPath { path =>
      sales.toDF.write.format(format).save(path)
      assertSameRows(spark.read.schema(sales.toDF.schema).format(format).load(path).as[Sale], sales)
    }
  }
  check("partitioned csv") { sales =>
    withTempPath { path =>
      sales.toDF.drop("tags").write.partitionBy("store").option("header", true).csv(path)
      val read = spark.read.option("header", true).option("inferSchema", true).csv(path)
      assertSameIds(read.where("store < 3"), sales.filter(_.store < 3))
    }
  }
  check("stream") { sales =>
    withTempPath { path =>
      assertSameIds(runStream(sales, path, "append")(_.where("amount > 99")), sales.filter(_.amount > 99))
    }
  }
  check("stream with state", sets = 1) { sales =>
    withTempPath { path =>
      val sums = runStream(sales, path, "complete")(_.groupBy("item").sum("amount"))
      assertSameRows(sums.as[(String, Long)], aggregateByItem(sales)(_.sum))
    }
  }
  check("delta update", sets = 1) { sales =>
    withTempPath { path =>
      sales.toDF.write.format("delta").save(path)
      spark.sql(s"UPDATE delta.`$path` SET amount = 0 WHERE store < 3")
      assertSameIds(spark.read.format("delta").load(path).where("amount = 0"), sales.filter(_.store < 3))
    }
  }
}
