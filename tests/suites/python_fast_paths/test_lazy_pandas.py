"""Runs in a process of its own, in which nothing has imported pandas yet."""

import sys

import pyspark


def test_pandas_is_imported_on_first_use(start_session):
    spark = start_session()
    dataframe = spark.createDataFrame([(1,), (2,)], "n int")
    assert dataframe.where(dataframe.n > 1).collect() == [(2,)]
    assert "pandas" not in sys.modules

    import numpy

    assert spark.createDataFrame(numpy.array([3, 4])).collect() == [(3,), (4,)]
    assert spark.createDataFrame(dataframe.toPandas()).count() == 2
    assert dataframe.where(dataframe.n > numpy.int32(1)).count() == 1
    if not pyspark.__version__.startswith("3."):
        pyspark.testing.assertSchemaEqual(dataframe.schema, dataframe.schema)
