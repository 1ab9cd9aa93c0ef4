import pyspark.pandas as ps
import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="module", autouse=True)
def spark():
    builder = SparkSession.builder.master("local[2]").config("spark.sql.ansi.enabled", "false")
    return builder.getOrCreate()


def test_default_index(spark):
    assert list(spark.range(5, 8).pandas_api().to_pandas().index) == [0, 1, 2]


def test_restored_option():
    with ps.option_context("display.max_rows", 3):
        assert ps.get_option("display.max_rows") == 3


def test_leaked_option():
    ps.set_option("compute.shortcut_limit", 7)
    assert ps.get_option("compute.shortcut_limit") == 7


def test_leaked_cache():
    assert len(ps.range(4).spark.cache()) == 4
