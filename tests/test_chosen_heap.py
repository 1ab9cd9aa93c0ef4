"""Results must not depend on the heap size that Stoker chooses."""

import json

import pytest
from harness import get_python_executable

JOB = """
import json
from pathlib import Path
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()
words = spark.range(3).selectExpr("string(id) word")
joined = words.join(words.hint("broadcast"), "word")
joined.collect()
plan = joined._jdf.queryExecution().executedPlan().executedPlan()
while not plan.nodeName().startswith("BroadcastQueryStage"):
    plan = plan.plan() if plan.children().isEmpty() else plan.children().last()
heap = spark._jvm.java.lang.Runtime.getRuntime().maxMemory()
size = int(str(plan.getRuntimeStatistics().sizeInBytes()))
Path("observed.json").write_text(json.dumps({"heap": heap, "broadcast": size}))
"""


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_broadcast_size_statistic_equals_stock_in_a_larger_heap(new_project, spark):
    project = new_project()
    project.write("job.py", JOB)

    def run_job(run):
        assert run(get_python_executable(spark), "job.py").status == 0
        return json.loads((project.directory / "observed.json").read_text())

    stock, chosen = run_job(project.run), run_job(project.run_stoker)
    assert chosen["heap"] > stock["heap"]
    assert chosen["broadcast"] == stock["broadcast"]
