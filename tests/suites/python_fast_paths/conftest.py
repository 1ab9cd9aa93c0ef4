import pytest
from pyspark.sql import SparkSession

PATHS = ("localRows", "callSites", "columnOrigins", "pythonStop")
PATHS += ("py4jLookups", "py4jLists", "py4jReleases", "lazyPandas")


@pytest.fixture(scope="session")
def start():
    def start(switched_on=True):
        builder = SparkSession.builder.master("local[3]").config("spark.sql.ansi.enabled", "true")
        builder.config("spark.sql.execution.arrow.pyspark.enabled", "false")
        for path in PATHS:
            builder.config(f"spark.stoker.fast.{path}", str(switched_on).lower())
        return builder.getOrCreate()

    return start
