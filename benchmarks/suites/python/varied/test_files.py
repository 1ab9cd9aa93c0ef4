import pytest
from pyspark.sql import functions as F
from shop_data import SCHEMA, collect_pairs, collect_sorted_ids


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "orders")


@pytest.mark.parametrize("kind", ["parquet", "orc", "json"])
def test_round_trip(spark, shop, path, kind):
    shop.orders.write.format(kind).save(path)
    assert sorted(spark.read.schema(SCHEMA).format(kind).load(path).collect()) == shop.rows


def test_csv_inference(spark, shop, path):
    shop.orders.drop("tags").write.csv(path, header=True)
    read = spark.read.csv(path, header=True, inferSchema=True)
    assert collect_pairs(read, "id", "day") == shop.map_by_id(lambda row: row.day)


def test_partitions(spark, shop, path):
    shop.orders.write.partitionBy("customer").parquet(path)
    read = spark.read.parquet(path).where("customer < 3")
    assert collect_sorted_ids(read) == [row.id for row in shop.rows if row.customer < 3]


def drain_stream(stream, name, mode):
    writer = stream.writeStream.format("memory").queryName(name).outputMode(mode)
    writer.trigger(availableNow=True).start().awaitTermination()
    return stream.sparkSession.table(name)


def test_stream(spark, shop, path):
    shop.orders.write.json(path)
    large = spark.readStream.schema(SCHEMA).json(path).where(F.col("amount") > 99)
    assert collect_sorted_ids(drain_stream(large, "large", "append")) == [
        r.id for r in shop.rows if r.amount > 99
    ]


def test_stream_with_state(spark, one_shop, path):
    one_shop.orders.write.json(path)
    sums = spark.readStream.schema(SCHEMA).json(path).groupBy("item").sum("amount")
    assert collect_pairs(drain_stream(sums, "sums", "complete")) == one_shop.aggregate_by(
        "item", sum
    )


@pytest.mark.delta
def test_delta_time_travel(spark, one_shop, path):
    for _ in range(2):
        one_shop.orders.write.format("delta").mode("append").save(path)
    first = spark.read.format("delta").option("versionAsOf", 0).load(path)
    assert sorted(first.collect()) == one_shop.rows


@pytest.mark.delta
def test_delta_merge(spark, one_shop, path):
    one_shop.orders.where("id < 5").write.format("delta").save(path)
    one_shop.orders.createOrReplaceTempView("news")
    spark.sql(f"""MERGE INTO delta.`{path}` old USING news ON old.id = news.id
                  WHEN NOT MATCHED THEN INSERT *""")
    assert sorted(spark.read.format("delta").load(path).collect()) == one_shop.rows
