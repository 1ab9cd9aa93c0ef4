"""All tests but the last fail with a StackOverflowError that no stack guard prevents."""

import functools
import operator

from pyspark.sql import functions as F


def test_deep_expression(spark):
    condition = functools.reduce(operator.or_, [F.col("id") == 1] * 5000)
    spark.range(3).filter(condition).count()


def test_deep_plan(spark):
    spark.sql("FROM range(1) " + "LATERAL VIEW explode(array(1)) v " * 5000 + "SELECT id").count()


def test_recursion_in_a_task(spark):
    spark.sql("SELECT repeat('ab', 500000 + id) RLIKE '^(a|b)*$' FROM range(1)").collect()


def test_jvm_survives(spark):
    assert spark.range(1).count() == 1
