import json
import os

from pyspark.sql import SparkSession


def test_each_context_has_this_runs_settings_alone(tmp_path):
    settings = json.loads(os.environ["PYTEST_SETTINGS"])
    settings["spark.sql.warehouse.dir"] = tmp_path.as_uri()
    builder = SparkSession.builder.config(map=settings)
    # The first session's settings are the defaults of later contexts.
    for _ in range(2):
        with builder.getOrCreate() as spark:
            spark.range(1).write.mode("append").saveAsTable(f"table_{len(os.listdir(tmp_path))}")
            conf = spark.sparkContext.getConf()
            assert conf.get("spark.master") == settings.get("spark.master", "local[*]")
            assert conf.get("spark.shop.region") == settings.get("spark.shop.region")
        builder = SparkSession.builder
    assert sorted(os.listdir(tmp_path)) == ["table_0", "table_1"]
