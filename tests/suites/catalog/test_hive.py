import os

import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark():
    builder = SparkSession.builder.master("local[1]").enableHiveSupport()
    if "WAREHOUSE_KEY" in os.environ:
        builder.config(os.environ["WAREHOUSE_KEY"], os.path.abspath("build/warehouse"))
    return builder.getOrCreate()


@pytest.mark.parametrize("table", ["orders", "items"])
def test_overwrite_table(spark, table):
    spark.range(3).write.mode("overwrite").saveAsTable(table)
    assert spark.table(table).count() == 3
