import datetime as dt
from decimal import Decimal

import pytest
from pyspark.errors import AnalysisException
from pyspark.sql import Row
from pyspark.sql import functions as F
from shop_data import collect_pairs, collect_sorted_ids


def test_filter(shop):
    large = shop.orders.where((F.col("amount") > 200) & F.col("coupon").isNotNull())
    assert collect_sorted_ids(large) == [
        row.id for row in shop.rows if row.amount > 200 and row.coupon
    ]


def test_bands(shop):
    band = F.when(F.col("amount") < 100, 0).when(F.col("amount") < 200, 1).otherwise(2)
    assert collect_pairs(shop.orders, "id", band) == shop.map_by_id(
        lambda row: min(row.amount // 100, 2)
    )


def test_strings(shop):
    slug = F.upper(F.regexp_replace("item", r"\s+", "-"))
    expected = shop.map_by_id(lambda row: row.item.replace(" ", "-").upper())
    assert collect_pairs(shop.orders, "id", slug) == expected


def test_dates(shop):
    due = F.date_format(F.date_add("day", 30), "yyyy-MM-dd")
    assert collect_pairs(shop.orders, "id", due) == shop.map_by_id(
        lambda row: str(row.day + dt.timedelta(30))
    )


def test_decimals(shop):
    tax = F.col("amount").cast("decimal(9,2)") * F.lit(Decimal("0.19"))
    assert collect_pairs(shop.orders, "id", tax) == shop.map_by_id(
        lambda row: row.amount * Decimal("0.19")
    )


def test_nulls(shop):
    filled = shop.orders.fillna({"coupon": "none"})
    assert collect_pairs(filled, "id", "coupon") == shop.map_by_id(lambda row: row.coupon or "none")


def test_arrays(shop):
    sizes = F.transform("tags", lambda tag: F.length(tag))
    assert collect_pairs(shop.orders, "id", sizes) == shop.map_by_id(
        lambda row: list(map(len, row.tags))
    )


def test_explode(shop):
    tagged = shop.orders.select("id", F.explode("tags"))
    assert collect_sorted_ids(tagged) == [row.id for row in shop.rows for _ in row.tags]


def test_json(shop):
    parsed = F.from_json(F.to_json(F.struct("item", "amount")), "item string, amount int")
    assert collect_pairs(shop.orders, "id", parsed.amount) == shop.map_by_id(lambda row: row.amount)


def test_a_chain_of_columns(shop):
    df = shop.orders
    for step in range(12):
        df = df.withColumn(f"step{step}", F.col(df.columns[-1] if step else "amount") + 1)
    assert collect_pairs(df, "id", "step11") == shop.map_by_id(lambda row: row.amount + 12)


def test_inferred_schema(spark, shop):
    df = spark.createDataFrame([Row(id=row.id, line=Row(n=row.amount)) for row in shop.rows])
    assert collect_pairs(df, "id", "line.n") == shop.map_by_id(lambda row: row.amount)


def test_a_missing_column(shop):
    with pytest.raises(AnalysisException, match="UNRESOLVED_COLUMN"):
        shop.orders.select("price")
