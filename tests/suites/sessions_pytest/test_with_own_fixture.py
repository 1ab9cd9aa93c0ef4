import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark():
    session = SparkSession.builder.master("local[3]").getOrCreate()
    yield session
    session.stop()


def test_own_fixture_wins(spark):
    assert spark.sparkContext.master == "local[3]"
    spark.range(1).createTempView("kept")


@pytest.mark.spark_budget(jobs=0)
def test_own_session_is_left_alone(spark):
    assert spark.catalog.tableExists("kept")
    assert spark.sparkContext.getCheckpointDir() is None
