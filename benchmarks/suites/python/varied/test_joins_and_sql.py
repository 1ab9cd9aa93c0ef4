from pyspark.sql import functions as F
from shop_data import REGIONS, collect_pairs, collect_sorted_ids


def test_inner(shop):
    joined = shop.orders.join(shop.customers, "customer")
    assert collect_sorted_ids(joined) == [row.id for row in shop.rows if row.customer in REGIONS]


def test_left_broadcast(shop):
    joined = shop.orders.join(F.broadcast(shop.customers), "customer", "left")
    assert collect_pairs(joined, "id", "region") == shop.map_by_id(
        lambda row: REGIONS.get(row.customer)
    )


def test_anti(shop):
    unknown = shop.orders.join(shop.customers, "customer", "anti")
    assert collect_sorted_ids(unknown) == [
        row.id for row in shop.rows if row.customer not in REGIONS
    ]


def test_full(shop):
    joined = shop.orders.join(shop.customers, "customer", "full")
    assert joined.count() == len(shop.rows) + len(
        REGIONS.keys() - shop.aggregate_by("customer", len).keys()
    )


def test_unequal(shop):
    a, b = shop.orders.alias("a"), shop.orders.alias("b")
    count = len(shop.rows)
    assert a.join(b, F.col("a.amount") < F.col("b.amount")).count() == count * (count - 1) // 2


def test_set_operations(shop):
    orders = shop.orders.select("id", "amount")
    rest = orders.unionByName(orders).exceptAll(orders.where("id > 2"))
    assert collect_sorted_ids(rest) == sorted([0, 1, 2, *range(len(shop.rows))])


def test_having(spark, shop):
    shop.orders.createOrReplaceTempView("orders")
    actual = spark.sql("SELECT item, count(*) n FROM orders GROUP BY item HAVING n > 2")
    assert collect_pairs(actual) == {
        item: n for item, n in shop.aggregate_by("item", len).items() if n > 2
    }


def test_subquery(spark, shop):
    query = "SELECT id FROM {orders} WHERE amount > (SELECT avg(amount) FROM {orders})"
    mean = sum(row.amount for row in shop.rows) / len(shop.rows)
    expected = [row.id for row in shop.rows if row.amount > mean]
    assert collect_sorted_ids(spark.sql(query, orders=shop.orders)) == expected


def test_common_table(spark, shop):
    shop.orders.createOrReplaceTempView("orders")
    best = spark.sql("""
        WITH best AS (SELECT item, max(amount) amount FROM orders GROUP BY item)
        SELECT item, amount FROM orders JOIN best USING (item, amount)""")
    assert collect_pairs(best) == shop.aggregate_by("item", max)


def test_parameters(spark, shop):
    # Not :n, which Delta's parser leaves unbound on Spark 4.1.
    query = "SELECT sum(id) FROM range(100) WHERE id < {n}"
    assert spark.sql(query, n=len(shop.rows)).first()[0] == sum(row.id for row in shop.rows)
