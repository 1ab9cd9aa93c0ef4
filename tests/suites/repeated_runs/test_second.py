import sys


def test_leak_in_the_running_context(spark):
    spark.range(3).cache()


def test_worker_of_the_running_context(spark):
    assert spark.sparkContext.parallelize([0], 1).map(lambda _: sys.prefix).first() == sys.prefix
