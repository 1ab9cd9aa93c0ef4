"""Plans that grow with no cache in them. Each takes a length, and checks its result."""

from collections.abc import Callable
from functools import reduce

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F


def add_columns(spark: SparkSession, length: int) -> None:
    df = spark.range(3)
    for index in range(length):
        df = df.withColumn(f"c{index}", F.col("id") + index)
    assert df.orderBy("id").collect()[2][-1] == length + 1


def union_parts(spark: SparkSession, length: int) -> None:
    parts = [spark.range(1).withColumn("part", F.lit(index)) for index in range(length)]
    total = reduce(DataFrame.unionByName, parts).agg(F.sum("part")).collect()[0][0]
    assert total == sum(range(length))


def join_lookups(spark: SparkSession, length: int) -> None:
    df = spark.range(10)
    for index in range(length):
        df = df.join(spark.range(10).withColumn(f"v{index}", F.col("id") * index), "id", "left")
    assert df.where("id = 3").collect()[0][-1] == 3 * (length - 1)


def copy_filtered_columns(spark: SparkSession, length: int) -> None:
    names = [f"c{index}" for index in range(length)]
    df = spark.range(5).select("id", *(F.col("id").alias(name) for name in names)).localCheckpoint()
    df = df.where(" + ".join(names) + " >= 0")
    df = df.select("*", *(F.col(name).alias(f"{name}_copy") for name in names))
    assert len(df.join(spark.range(5), "id").collect()) == 5


def rewrite_column(spark: SparkSession, length: int) -> None:
    df = spark.range(3).withColumn("score", F.col("id"))
    for index in range(length):
        score = F.col("score")
        df = df.withColumn("score", F.when(score > index, score + 1).otherwise(score + 2))
        df = df.where(score >= 0)
    assert df.count() == 3


def rename_and_cast(spark: SparkSession, length: int) -> None:
    df = spark.range(3).select(
        *((F.col("id") + index).alias(f"c{index}") for index in range(length))
    )
    for index in range(length):
        df = df.withColumnRenamed(f"c{index}", f"d{index}")
        df = df.withColumn(f"d{index}", F.col(f"d{index}").cast("string"))
    assert df.collect()[0][-1] == str(length - 1)


def exclude_keys(spark: SparkSession, length: int) -> None:
    df = spark.range(length + 1)
    for index in range(length):
        df = df.join(spark.range(index, index + 1), "id", "left_anti")
    assert df.collect()[0].id == length


def pivot_values(spark: SparkSession, length: int) -> None:
    df = spark.range(length).groupBy().pivot("id", list(range(length))).agg(F.count("id"))
    for name in df.columns:
        df = df.withColumn(name, F.coalesce(F.col(name), F.lit(0)))
    assert sum(df.collect()[0]) == length


def add_windows(spark: SparkSession, length: int) -> None:
    df = spark.range(3).selectExpr("0 as key", "id", "id as c0")
    window = Window.partitionBy("key").orderBy("id")
    for index in range(length):
        df = df.withColumn(f"c{index + 1}", F.max(f"c{index}").over(window) + 1)
    assert df.orderBy("id").collect()[0][-1] == length


SHAPES: dict[str, Callable[[SparkSession, int], None]] = {
    "withColumn": add_columns,
    "unionByName": union_parts,
    "left join": join_lookups,
    "aliases of a filter": copy_filtered_columns,
    "rewritten column": rewrite_column,
    "rename and cast": rename_and_cast,
    "anti join": exclude_keys,
    "pivot": pivot_values,
    "window": add_windows,
}
