import os

from prices import with_tax
from pyspark.sql import functions as F


def test_udf(spark):
    taxed = spark.range(3, 4).select(F.udf(with_tax, "long")("id")).first()[0]
    assert taxed == int(os.environ.get("PYTEST_EXPECTED", "6"))
