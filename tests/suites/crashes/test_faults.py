"""Each fault is followed by a healthy test."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def halts_once(spark):
    marker = Path(f"halted-{os.getpid()}")
    if not marker.exists():
        marker.touch()
        spark._jvm.Runtime.getRuntime().halt(3)
    return spark.range(3)


@pytest.fixture(scope="module")
def large_cache(spark):
    dataframe = spark.range(300_000).selectExpr("uuid()").cache()  # stays cached
    dataframe.count()
    yield
    dataframe.unpersist()


def test_leaks(spark):
    spark.range(200_000).selectExpr("uuid()").cache().count()  # leaks


def test_fault_driver_heap(spark, large_cache):
    spark._jvm.java.nio.ByteBuffer.allocate(1 << 30)


def test_after_driver_heap(spark):
    assert spark.range(3).count() == 3


def test_fault_task_heap(spark):
    spark.range(1).selectExpr("length(repeat('x', cast(id + 1000000000 as int)))").collect()


def test_after_task_heap(spark):
    assert spark.range(3).count() == 3


def test_fault_in_a_fixture(halts_once):
    assert halts_once.count() == 3


def test_after_fixture(halts_once):
    assert halts_once.count() == 3


def test_fault_native_crash(spark):
    unsafe = spark._jvm.org.apache.spark.unsafe.Platform
    unsafe.putInt(None, 0, 0)


def test_after_native_crash(spark):
    assert spark.range(3).count() == 3
