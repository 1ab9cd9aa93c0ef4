import os
from pathlib import Path

import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark(request):
    builder = SparkSession.builder.config("spark.sql.session.timeZone", "UTC")
    if any(test.get_closest_marker("delta") for test in request.session.items):
        jars = (Path(__file__).parent.parent / "target/delta").glob("*.jar")
        catalog = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
        builder.config("spark.jars", ",".join(map(str, sorted(jars))))
        builder.config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        builder.config("spark.sql.catalog.spark_catalog", catalog)
    if "SPARK_REMOTE" in os.environ:
        builder.config("spark.connect.grpc.binding.address", "127.0.0.1")
    session = builder.getOrCreate()
    yield session
    session.stop()
