"""Tens of millions of rows, where generated code and the optimising compiler matter."""

import pandas as pd
from pyspark.sql import Window
from pyspark.sql import functions as F

ROWS = 30_000_000


def sum_range(limit):
    return limit * (limit - 1) // 2


def test_aggregation(spark):
    sums = spark.range(ROWS).groupBy((F.col("id") % 100_000).alias("key")).sum("id")
    assert sums.agg(F.count("*"), F.sum("sum(id)")).first() == (100_000, sum_range(ROWS))


def test_broadcast_join(spark):
    rates = spark.createDataFrame([(key, key * 2) for key in range(100)], "key long, rate long")
    priced = spark.range(ROWS).withColumn("key", F.col("id") % 100).join(F.broadcast(rates), "key")
    assert priced.agg(F.sum("rate")).first()[0] == ROWS * 99


def test_shuffled_join(spark):
    evens, thirds = spark.range(0, ROWS // 2, 2), spark.range(0, ROWS // 2, 3)
    assert evens.join(thirds, "id").count() == ROWS // 12


def test_window(spark):
    window = Window.partitionBy(F.col("id") % 1000).orderBy("id")
    steps = spark.range(ROWS // 10).select((F.col("id") - F.lag("id").over(window)).alias("step"))
    assert steps.agg(F.sum("step")).first()[0] == (ROWS // 10 - 1000) * 1000


def test_strings(spark):
    text = F.upper(F.concat(F.lit("order-"), F.col("id").cast("string")))
    assert spark.range(ROWS).where(text.endswith("77")).count() == ROWS // 100


def test_a_small_input_that_grows(spark):
    seeds = spark.createDataFrame([(n,) for n in range(30)], "seed int")
    grown = seeds.select(F.explode(F.sequence(F.lit(0), F.lit(999))).alias("a"))
    pairs = grown.crossJoin(spark.range(1000))
    assert pairs.agg(F.sum(F.col("a") * F.col("id"))).first()[0] == 30 * sum_range(1000) ** 2


def test_parquet(spark, tmp_path):
    path = str(tmp_path / "rows")
    spark.range(ROWS // 3).withColumn("key", F.col("id") % 7).write.parquet(path)
    assert spark.read.parquet(path).agg(F.sum("id")).first()[0] == sum_range(ROWS // 3)


def test_pandas_udf(spark):
    @F.pandas_udf("long")
    def doubled(ids: pd.Series) -> pd.Series:
        return ids * 2

    assert spark.range(ROWS // 3).select(F.sum(doubled("id"))).first()[0] == 2 * sum_range(
        ROWS // 3
    )
