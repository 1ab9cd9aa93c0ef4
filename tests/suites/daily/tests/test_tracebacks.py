from py4j import java_gateway
from pyspark.errors.exceptions import captured

# As a library that hides its own frames does.
captured.__tracebackhide__ = True


def test_spark_error(spark):
    spark.range(1).select("no_such_column")


def test_tracebackhide_is_unchanged():
    assert captured.__tracebackhide__ is True
    assert not hasattr(java_gateway, "__tracebackhide__")
