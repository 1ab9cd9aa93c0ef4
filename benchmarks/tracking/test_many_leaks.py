"""Small tests that each leak a cache and a view, in a 1 GB heap. run.py reads their timings."""

import json
import os
import time
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

spans = []


@pytest.fixture(scope="module")
def spark():
    yield SparkSession.builder.master("local[2]").config("spark.driver.memory", "1g").getOrCreate()
    Path("spans.json").write_text(json.dumps(spans))


@pytest.mark.parametrize("n", range(1, int(os.environ["TESTS"]) + 1))
def test_leaks(spark, n):
    start = time.perf_counter()
    df = spark.range(n, n + 20).cache()
    df.createTempView(f"view_{n}")
    assert df.count() == 20
    spans.append((start, time.perf_counter()))
