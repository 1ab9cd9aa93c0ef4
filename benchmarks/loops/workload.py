"""Runs the cases that run.py times. A pytest file, so that `stoker run` treats it as any suite."""

import json
import os
import time
from operator import methodcaller
from pathlib import Path

import cache_loops
import uncached_plans
from pyspark.sql import SparkSession


def test_cases(tmp_path: Path) -> None:
    """Replaces the cases in the file $CASES_FILE with the timestamps of their iterations."""
    cases_file = Path(os.environ["CASES_FILE"])
    spark = SparkSession.builder.master("local[2]").getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    spark.sparkContext.setCheckpointDir(str(tmp_path))
    results = []
    for shape, length, row_count, method_name in json.loads(cases_file.read_text()):
        timestamps = [time.perf_counter()]
        if shape in uncached_plans.SHAPES:
            uncached_plans.SHAPES[shape](spark, length)
            timestamps.append(time.perf_counter())
        else:
            loop = cache_loops.SHAPES[shape](spark, length, row_count, methodcaller(method_name))
            timestamps += [time.perf_counter() for _ in loop]
        results.append(timestamps)
        spark.catalog.clearCache()
    cases_file.write_text(json.dumps(results))
