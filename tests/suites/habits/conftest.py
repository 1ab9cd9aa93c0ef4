"""A session made at import time, from a bare context."""

import pytest
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

CONTEXT = SparkContext.getOrCreate(
    SparkConf().setMaster("local[2]").set("spark.app.name", "habits")
)
SESSION = SparkSession(CONTEXT)
SHARED_BY_THE_RUN = SESSION.range(11).cache()


@pytest.fixture(scope="session")
def spark():
    return SparkSession.builder.getOrCreate()
