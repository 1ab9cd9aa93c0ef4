import traceback
from unittest import mock

from pyspark import SparkContext
from pyspark.sql import SparkSession


def test_leak_in_a_new_context(spark):
    spark.stop()
    stack = []
    initialize_context = SparkContext._initialize_context

    def record_stack(*args):
        stack.extend(traceback.extract_stack())
        return initialize_context(*args)

    with mock.patch.object(SparkContext, "_initialize_context", record_stack):
        session = SparkSession.builder.master("local[1]").getOrCreate()
    session.range(4).cache()
    assert len([frame for frame in stack if "/stoker/" in frame.filename]) == 1
    assert not hasattr(SparkSession.newSession.__wrapped__, "__wrapped__")
