import pytest
from pyspark.sql import SparkSession

held = {}


def test_stops_the_shared_session(spark):
    held["df"] = spark.range(3)
    spark.stop()  # stops


def test_fails_on_the_stopped_session():
    assert held["df"].count() == 3


@pytest.fixture
def own_session():
    session = SparkSession.builder.master("local[1]").getOrCreate()
    yield session
    session.stop()


@pytest.mark.parametrize("n", [1, 2])
def test_cache_goes_with_its_context(own_session, n):
    assert own_session.range(n).cache().count() == n


def test_fails_for_an_unrelated_reason():
    assert held["df"] is None


@pytest.fixture(scope="module")
def module_session():
    session = SparkSession.builder.master("local[1]").getOrCreate()
    yield session
    session.stop()


def test_last_before_the_stop(module_session):
    module_session.range(19).cache()  # leaks in test_last_before_the_stop
