"""Files, settings and services of a context."""

import json
import shutil
import urllib.request


def test_table_files_are_in_the_default_warehouse(spark):
    spark.range(3).write.saveAsTable("orders")
    assert spark.read.parquet("spark-warehouse/orders").count() == 3
    shutil.rmtree("spark-warehouse")


def test_history_limits_are_sparks(spark):
    assert spark.conf.get("spark.sql.ui.retainedExecutions") == "1000"
    assert spark.sparkContext.getConf().get("spark.ui.enabled") is None


def test_shuffle_blocks_are_listed(spark):
    df = spark.range(0, 10, 1, 2).repartition(3)
    rows = df.collect()
    blocks = spark._jvm.DiskBlocks.listNames()

    assert {name.rpartition(".")[2] for name in blocks.split()} >= {"data", "index"}
    assert df.collect() == rows


def test_ui_serves_earlier_jobs_and_queries(spark):
    spark.sparkContext.setJobDescription("before the UI")
    spark.range(4).collect()
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    context = spark.sparkContext
    api_url = f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}"

    assert json.load(urllib.request.urlopen(f"{api_url}/jobs"))[0]["description"] == "before the UI"
    queries = json.load(urllib.request.urlopen(f"{api_url}/sql?length=1000"))
    assert "Range" in queries[-1]["planDescription"]
    environment = json.load(urllib.request.urlopen(f"{api_url}/environment"))
    assert "spark.ui.enabled" not in dict(environment["sparkProperties"])
    assert urllib.request.urlopen(f"{context.uiWebUrl}/SQL/").status == 200


def test_checkpoint_files_outlive_their_context(spark, tmp_path):
    spark.sparkContext.setCheckpointDir(str(tmp_path))
    spark.range(3).checkpoint()
    spark.stop()
    assert list(tmp_path.glob("*/rdd-*/part-*"))
