"""What modules and fixtures hold, before and after a kill in the middle of a query."""

import collections
import os
import threading

import pytest
from pyspark.sql import functions as F

setup_counts = collections.Counter()
held = {}


@pytest.fixture(scope="module")
def plain():
    setup_counts["plain"] += 1


@pytest.fixture(scope="module")
def orders(spark):
    setup_counts["orders"] += 1
    dataframe = spark.range(4).cache()
    dataframe.createTempView("orders")
    yield dataframe
    dataframe.unpersist()


@pytest.fixture
def per_test(spark):
    dataframe = spark.range(2).cache()
    yield dataframe
    dataframe.unpersist()


def test_before(spark, plain, orders):
    held.update(udf=F.udf(lambda n: n + 1, "long"), conf=spark.conf, context=spark.sparkContext)
    held.update(column=F.col("id"), dataframe=spark.range(1))
    spark.range(1).createTempView("created_by_a_test")
    assert orders.select(held["udf"]("id")).first()[0] == 1


def test_is_killed_during_a_query(spark, per_test):
    spark.conf.set("set.at.run.time", "by the killed test")
    pid = spark._jvm.ProcessHandle.current().pid()
    threading.Timer(1, os.kill, (pid, 9)).start()
    spark.range(10**13).selectExpr("sum(id % 7)").collect()


def test_session_works_with_its_settings(spark):
    assert held["conf"].get("spark.sql.shuffle.partitions") == "3"
    assert held["conf"].get("set.at.run.time") == "yes"
    assert held["context"].parallelize([1, 2]).sum() == 3
    assert spark._jvm.Runtime.getRuntime().maxMemory() <= 512 << 20


def test_only_fixtures_with_spark_state_are_new(spark, plain, orders):
    assert setup_counts == {"plain": 1, "orders": 2}
    assert spark.table("orders").count() == orders.count() == 4


def test_udf_works(spark):
    assert spark.range(1).select(held["udf"]("id")).first()[0] == 1


def test_lost_column(spark):
    spark.range(3).select(held["column"]).collect()


def test_lost_dataframe_with_the_error_caught():
    with pytest.raises(Exception):  # noqa: B017
        held["dataframe"].select("no such column")


def test_lost_view(spark):
    spark.table("created_by_a_test").count()


def test_fails_for_an_unrelated_reason(spark):
    spark.table("never_created").count()
