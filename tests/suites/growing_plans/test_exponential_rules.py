"""Queries over a few rows that stock Spark's optimizer does not finish."""

from pyspark.sql import functions as F

NAMES = [f"c{index}" for index in range(30)]


def create_wide_filter(spark):
    rows = [(row_id, *range(row_id, row_id + 30)) for row_id in range(5)]
    return spark.createDataFrame(rows, ["id", *NAMES]).where(F.greatest(*NAMES) > 30)


def test_derived_columns(spark):
    columns = [(F.col("id") + index).alias(name) for index, name in enumerate(NAMES)]
    df = spark.range(5).select("id", *columns)
    rows = df.where(F.greatest(*NAMES) > 30).join(spark.range(4), "id").collect()
    assert sorted((row.id, row.c29) for row in rows) == [(2, 31), (3, 32)]


def test_copied_columns(spark):
    copies = [F.col(name).alias(f"{name}_copy") for name in NAMES]
    df = create_wide_filter(spark).select("*", *copies)
    rows = df.join(spark.range(4), "id").collect()
    assert sorted((row.id, row.c29_copy) for row in rows) == [(2, 31), (3, 32)]


def test_renamed_columns(spark):
    df = create_wide_filter(spark).toDF("id", *(name.upper() + "_new" for name in NAMES))
    rows = df.join(spark.range(4), "id").collect()
    assert sorted((row.id, row.C29_new) for row in rows) == [(2, 31), (3, 32)]


def test_rewritten_column(spark):
    df = spark.range(4).withColumn("score", F.col("id"))
    expected = {row_id: row_id for row_id in range(4)}
    for index in range(30):
        score = F.col("score")
        df = df.withColumn("score", F.when(score > index, score + 1).otherwise(score + 2))
        df = df.where(F.col("score") != 20 + index // 2)
        expected = {key: value + (1 if value > index else 2) for key, value in expected.items()}
        expected = {key: value for key, value in expected.items() if value != 20 + index // 2}
    assert dict(df.collect()) == expected


def test_columns_that_feed_each_other(spark):
    df = spark.range(3).select(F.col("id").alias("low"), F.lit(1).alias("high"))
    for _ in range(40):
        df = df.select(F.col("high").alias("low"), (F.col("low") + F.col("high")).alias("high"))
    assert [row.high for row in df.where("high % 2 = 0").collect()] == [267_914_296]


def test_only_the_exploding_filter_is_held_back(spark):
    """Pushing the other filter down keeps the zero from reaching the UDF."""
    invert = F.udf(lambda value: 6 // value, "long")
    rates = spark.range(3).select((F.col("id") * F.col("id")).alias("square"), invert("id"))
    rates = rates.where("square > 0").drop("square")
    df = spark.range(1)
    for _ in range(30):
        df = df.withColumn("id", F.col("id") + F.col("id"))
    assert sorted(row[0] for row in rates.union(df.where("id = 0")).collect()) == [0, 3, 6]


def test_only_the_exploding_conjunct_is_held_back(spark):
    """Pushing the other conjunct down keeps the zero from reaching the division."""
    df = spark.range(3).withColumn("score", F.expr("6 div id")).repartition(1)
    for _ in range(30):
        df = df.withColumn("score", F.col("score") + F.col("score"))
    assert sorted(row.score >> 30 for row in df.where("score > 0 and id > 0").collect()) == [3, 6]


def test_a_long_list_is_not_an_explosion(spark):
    df = spark.range(3).withColumn("is_listed", F.expr(f"id in {tuple(range(1, 10_000))}"))
    condition = " or ".join(f"(is_listed and id = {index})" for index in range(12))
    assert df.where(condition).union(df).count() == 5
