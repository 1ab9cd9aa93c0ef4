import statistics

import pytest
from pyspark.sql import Window
from pyspark.sql import functions as F
from shop_data import collect_pairs


def test_sum(shop):
    assert collect_pairs(shop.orders.groupBy("item").sum("amount")) == shop.aggregate_by(
        "item", sum
    )


def test_mean(shop):
    means = collect_pairs(shop.orders.groupBy("customer").avg("amount"))
    assert means == pytest.approx(shop.aggregate_by("customer", statistics.mean))


def test_distinct_count(shop):
    counted = shop.orders.agg(F.countDistinct("day"), F.count("coupon")).first()
    assert counted == (
        len(shop.aggregate_by("day", len)),
        sum(bool(row.coupon) for row in shop.rows),
    )


def test_collect_list(shop):
    lists = shop.orders.groupBy("item").agg(F.sort_array(F.collect_list("amount")))
    assert collect_pairs(lists) == shop.aggregate_by("item", sorted)


def test_rollup(shop):
    total = {None: sum(row.amount for row in shop.rows)}
    assert (
        collect_pairs(shop.orders.rollup("item").sum("amount"))
        == shop.aggregate_by("item", sum) | total
    )


def test_pivot(shop):
    assert shop.orders.groupBy().pivot("item").max("amount").first().asDict() == shop.aggregate_by(
        "item", max
    )


def test_drop_duplicates(shop):
    assert shop.orders.dropDuplicates(["customer"]).count() == len(
        shop.aggregate_by("customer", len)
    )


def test_sort(shop):
    ordered = shop.orders.orderBy(F.desc("amount")).collect()
    assert [row.amount for row in ordered] == sorted((r.amount for r in shop.rows), reverse=True)


def test_cache(shop):
    orders = shop.orders.cache()
    assert orders.count() == len(shop.rows)
    assert collect_pairs(orders.groupBy("item").min("amount")) == shop.aggregate_by("item", min)
    orders.unpersist()


def test_top_of_each(shop):
    ranked = shop.orders.withColumn(
        "rank", F.rank().over(Window.partitionBy("customer").orderBy(F.desc("amount")))
    )
    assert collect_pairs(ranked.where("rank = 1"), "customer", "amount") == shop.aggregate_by(
        "customer", max
    )


def test_running_total(shop):
    running = F.sum("amount").over(Window.partitionBy("customer").orderBy("id"))
    assert collect_pairs(shop.orders, "id", running) == shop.map_by_id(
        lambda row: sum(r.amount for r in shop.rows[: row.id + 1] if r.customer == row.customer)
    )


def test_lag(shop):
    previous = F.lag("amount", 1, 0).over(Window.orderBy("id"))
    expected = shop.map_by_id(lambda row: shop.rows[row.id - 1].amount if row.id else 0)
    assert collect_pairs(shop.orders, "id", previous) == expected
