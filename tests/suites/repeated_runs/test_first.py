import pytest


def test_first_leak(spark):
    spark.range(1).cache()


def test_starts_a_nested_run(spark):
    assert pytest.main(["-q", "test_nested.py"]) == 0
