from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def get_session():
    return SparkSession.builder.master("local[2]").config("spark.driver.memory", "1g").getOrCreate()


def load_daily_events(day):
    payload = F.sha2(F.concat(F.col("id").cast("string"), F.lit(day)), 256)
    return get_session().range(1_000_000).select("id", F.col("id") % 1000, payload)


def sum_label_lengths(price_count):
    spark = get_session()
    prices = spark.range(price_count).select(
        "id", F.sha2(F.col("id").cast("string"), 512).alias("label")
    )
    joined = spark.range(3_000_000).join(F.broadcast(prices), "id")
    return joined.agg(F.sum(F.length("label"))).first()[0]
