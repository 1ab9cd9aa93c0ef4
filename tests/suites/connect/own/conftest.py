import os

import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark():
    builder = SparkSession.builder.config("spark.driver.memory", "1g")
    builder.config("spark.connect.grpc.binding.address", "127.0.0.1")
    if os.environ.get("SELECTION") == "api-mode":
        builder.config("spark.api.mode", "connect").master("local[2]")
    elif "SPARK_REMOTE" not in os.environ:
        builder.remote("local[2]")
    session = builder.getOrCreate()
    assert "connect" in type(session).__module__
    session.conf.set("shop.currency", "EUR")
    yield session
    session.stop()
