"""Every secret here starts with "Fake", and is near a line that gets a finding."""

import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark():
    return SparkSession.builder.master("local[1]").getOrCreate()


def count_rows(spark):
    rows = spark.read.option("password", "Fake1").table("orders").cache()
    return rows.count()


def count_oracle_rows(spark):
    rows = spark.read.jdbc("jdbc:oracle:thin:app/Fake2@db.invalid:1521/x", "stock").cache()
    return rows.count()


def test_settings(spark):
    spark.conf.set("spark.shop.url", "jdbc:oracle:thin:app/Fake3@db.invalid:1521/x")
    spark.conf.set("spark.sql.catalog.shop.credential", "client:Fake4")
    spark.conf.set("spark.shop.pwd", "Fake5")
    spark.range(2).cache()


def test_key_above_the_value(spark):
    # fmt: off
    rows = spark.range(len({"password":
                            "Fake6"})).cache()
    # fmt: on
    assert rows.count() == 1


@pytest.mark.parametrize(("user", "password"), [("reader", "Fake7"), ("writer", "Fake8")])
def test_parameters(spark, user, password):
    assert spark.range(len(user)).cache().count() == 6
