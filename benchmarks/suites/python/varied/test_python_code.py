import operator

import pandas as pd
from pyspark.sql import functions as F
from shop_data import collect_pairs


def test_udf(shop):
    title = F.udf(lambda item: item.title())
    assert collect_pairs(shop.orders, "id", title("item")) == shop.map_by_id(
        lambda row: row.item.title()
    )


def test_udf_in_sql(spark, shop):
    spark.udf.register("shipping", lambda amount: 0 if amount > 99 else 5, "int")
    expected = shop.map_by_id(lambda row: 0 if row.amount > 99 else 5)
    assert collect_pairs(shop.orders.selectExpr("id", "shipping(amount)")) == expected


def test_pandas_udf(shop):
    @F.pandas_udf("long")
    def cents(amounts: pd.Series) -> pd.Series:
        return amounts * 100

    assert collect_pairs(shop.orders, "id", cents("amount")) == shop.map_by_id(
        lambda row: row.amount * 100
    )


def test_apply_in_pandas(shop):
    groups = shop.orders.select("item", "amount").groupBy("item")
    best = groups.applyInPandas(
        lambda group: group.nlargest(1, "amount"), "item string, amount int"
    )
    assert collect_pairs(best) == shop.aggregate_by("item", max)


def test_to_pandas(shop):
    table = shop.orders.select("id", "item", "amount").toPandas()
    assert table.groupby("item").amount.sum().to_dict() == shop.aggregate_by("item", sum)


def test_from_pandas(spark, shop):
    table = pd.DataFrame(shop.rows)[["customer", "amount"]]
    counts = spark.createDataFrame(table).groupBy("customer").count()
    assert collect_pairs(counts) == shop.aggregate_by("customer", len)


def test_rdd(shop):
    sums = shop.orders.rdd.map(lambda row: (row.item, row.amount)).reduceByKey(operator.add)
    assert sums.collectAsMap() == shop.aggregate_by("item", sum)
