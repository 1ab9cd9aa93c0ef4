import pytest


@pytest.mark.parametrize("row_count", range(4))
def test_count(spark, row_count):
    assert spark.range(row_count).count() == row_count
