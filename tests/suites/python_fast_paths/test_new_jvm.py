import pytest
from pyspark import traceback_utils
from pyspark.sql import functions as F
from test_savings import assert_fast_paths_are_active

# As a tracing library might.
stock_first_spark_call = traceback_utils.first_spark_call
traceback_utils.first_spark_call = lambda: stock_first_spark_call()

old_columns = []


@pytest.fixture(scope="module")
def spark(start_session):
    return start_session()


def test_kills_the_jvm(spark):
    assert_fast_paths_are_active(spark)
    old_columns.append(F.col("id") + 1)
    spark._jvm.java.lang.Runtime.getRuntime().halt(1)


def test_fast_paths_work_in_the_new_jvm(spark):
    assert_fast_paths_are_active(spark)


def test_an_old_column_in_a_list(spark):
    spark.range(1).select(old_columns).collect()
