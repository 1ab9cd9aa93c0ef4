"""Calls pytest.main() for each file in sys.argv, and saves each run's report under its name."""

import sys
from pathlib import Path

import pytest

for file in sys.argv[1:]:
    name = Path(file).stem
    options = ["-q", f"--junitxml=TEST-{name}.xml", f"--stoker-report-dir=reports/{name}"]
    assert pytest.main([*options, file]) == 0

from pyspark.sql import SparkSession  # noqa: E402

spark = SparkSession.builder.master("local[1]").getOrCreate()
print("sum after the last run:", spark.sparkContext.parallelize([1, 2]).sum())
