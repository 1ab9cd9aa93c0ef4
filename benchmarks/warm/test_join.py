from pyspark.sql import SparkSession


def test_join():
    spark = SparkSession.builder.master("local[2]").getOrCreate()
    orders = spark.createDataFrame([(1, 10), (2, 20), (1, 30)], "shop int, total int")
    shops = spark.createDataFrame([(1, "north"), (2, "south")], "shop int, name string")
    totals = orders.join(shops, "shop").groupBy("name").sum("total")
    assert dict(totals.collect()) == {"north": 40, "south": 20}
