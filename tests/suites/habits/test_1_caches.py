"""A comment marks each line that leaks."""

import unittest

import pytest
from pyspark import StorageLevel
from pyspark.sql import SparkSession

retained = {}


@pytest.fixture(scope="module")
def released(spark):
    df = spark.range(12).cache()
    yield df
    df.unpersist()


@pytest.fixture(scope="module")
def forgotten(spark):
    return spark.range(13).cache()  # leaks in fixture forgotten


@pytest.fixture
def per_test(spark):
    df = spark.range(14).cache()
    yield df
    df.unpersist()


def test_fixtures_own_their_caches(released, forgotten, per_test):
    assert (released.count(), forgotten.count(), per_test.count()) == (12, 13, 14)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_dataframe(spark, n):
    assert spark.range(n).cache().count() == n  # leaks in test_dataframe


def test_sql(spark):
    spark.sql("CACHE TABLE by_sql AS SELECT 1 AS one")  # leaks in test_sql


def test_catalog(spark):
    spark.range(15).createOrReplaceTempView("by_catalog")
    spark.catalog.cacheTable("by_catalog")  # leaks in test_catalog


def test_rdd(spark):
    computed = spark.sparkContext.accumulator(0)

    def create_blob(n):
        import os

        computed.add(1)
        return n, os.urandom(1 << 20)

    rdd = spark.sparkContext.parallelize(range(64), 2).map(create_blob)
    rdd.persist(StorageLevel.MEMORY_ONLY)  # leaks in test_rdd
    retained.update(rdd=rdd, computed=computed, heads=rdd.mapValues(lambda b: b[:8]).collect())


def test_spilled_rdd_is_off_the_heap_and_not_computed_again(spark):
    assert spark._jvm.dev.stoker.spark.track.CacheSpiller.spillUnownedBlocks()
    assert retained["rdd"].mapValues(lambda b: b[:8]).collect() == retained["heads"]
    assert retained["computed"].value == 64
    memory = spark._jsc.sc().getExecutorMemoryStatus().head()._2()
    max_bytes, free_bytes = memory._1(), memory._2()
    assert max_bytes - free_bytes < 16 << 20


class Legacy(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.spark = SparkSession.builder.getOrCreate()
        cls.df = cls.spark.range(16).cache()

    @classmethod
    def tearDownClass(cls):
        cls.df.unpersist()

    def setUp(self):
        self.own = self.spark.range(17).cache()

    def tearDown(self):
        self.own.unpersist()

    def test_method(self):
        self.assertEqual(self.df.count() + self.own.count(), 33)
        self.spark.range(18).cache()  # leaks in test_method
