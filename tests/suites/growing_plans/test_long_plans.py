"""Plans that are slow to analyze on stock Spark."""

from pyspark.sql import functions as F


def test_cached_sql_views(spark):
    spark.sql("cache table hops0 as select id, (id + 1) % 101 as next from range(101)")
    for index in range(16):
        spark.sql(
            f"cache table hops{index + 1} as select a.id, b.next"
            f" from hops{index} a join hops{index} b on a.next = b.id"
        )
    assert dict(spark.table("hops16").collect()) == {n: (n + 2**16) % 101 for n in range(101)}
    spark.catalog.clearCache()


def test_nested_sql_views_draw_their_own_random_values(spark):
    spark.sql("create temp view values0 as select rand() as x")
    for index in range(10):
        view = f"select x from values{index}"
        query = f"{view} union all {view}" if index < 7 else view
        spark.sql(f"create temp view values{index + 1} as {query}")
    assert len(set(spark.table("values10").collect())) == 128


def test_replaced_view(spark):
    hops = spark.range(101).selectExpr("id", "(id + 1) % 101 as next").persist()
    for _ in range(20):
        hops.createOrReplaceTempView("hops")
        hops = spark.sql("select a.id, b.next from hops a join hops b on a.next = b.id").persist()
        assert hops.count() == 101
    assert dict(hops.collect()) == {n: (n + 2**20) % 101 for n in range(101)}
    spark.catalog.clearCache()


def test_wide_projections(spark):
    df = spark.range(3).select(*((F.col("id") + index).alias(f"c{index}") for index in range(300)))
    for index in range(300):
        df = df.withColumn(f"c{index}", F.col(f"c{index}") + 1)
    assert len(df.columns) == 300
