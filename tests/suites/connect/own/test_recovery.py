import os
import signal

import pytest
from pyspark import SparkContext
from pyspark.sql import functions as F


@pytest.fixture(scope="module")
def orders(spark):
    spark.range(3).createOrReplaceTempView("orders")
    yield spark.table("orders")
    spark.catalog.dropTempView("orders")


def test_before(spark, orders):
    spark.range(7).cache().count()
    assert orders.count() == 3


def test_kills_the_jvm(spark, orders):
    spark.conf.set("shop.currency", "USD")
    os.kill(SparkContext._gateway.proc.pid, signal.SIGKILL)
    orders.count()


def test_after(spark, orders):
    assert spark.conf.get("shop.currency") == "EUR"
    assert [row[0] for row in orders.select(F.udf(lambda n: -n, "long")("id")).collect()] == [
        0,
        -1,
        -2,
    ]
