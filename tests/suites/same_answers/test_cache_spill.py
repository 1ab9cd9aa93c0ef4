"""Caches that one test fills and later tests read. The last test needs Stoker."""

import os
import time

import pytest
from pyspark import StorageLevel


def get_disk_bytes(spark):
    return sum(info.diskSize() for info in spark._jsc.sc().getRDDStorageInfo())


def cache_random_numbers(spark):
    df = spark.range(2_000_000).selectExpr("rand(1) AS a", "rand(2)")
    return df.persist(StorageLevel.MEMORY_ONLY)


@pytest.mark.parametrize("use", ["first", "second"])
def test_caches_stay_in_memory_without_heap_pressure(spark, use):
    assert spark._jvm.Items.sumPrices(spark._jsc) == 256
    assert cache_random_numbers(spark).count() == 2_000_000
    assert get_disk_bytes(spark) == 0


@pytest.mark.skipif("STOKER_RUN" not in os.environ, reason="stock Spark does not spill")
def test_heap_pressure_spills_only_lossless_caches(spark):
    df = cache_random_numbers(spark)
    expected_sum = df.groupBy().sum("a").first()
    filler = spark._jvm.HeapFiller()
    filler.fillTo(0.8)
    deadline = time.monotonic() + 60
    while get_disk_bytes(spark) < 24 << 20 and time.monotonic() < deadline:
        time.sleep(0.1)
    filler.release()

    assert 24 << 20 <= get_disk_bytes(spark) < 40 << 20
    assert spark._jvm.Items.sumPrices(spark._jsc) == 256
    assert df.groupBy().sum("a").first() == expected_sum
