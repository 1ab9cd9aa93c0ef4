"""Writes which libraries have been imported after each of a suite's first calls."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession


def test_records_imports():
    imports = {}

    def record_imports(call):
        imports[call] = [name for name in ("numpy", "pandas", "pyarrow") if name in sys.modules]

    record_imports("import")
    spark = SparkSession.builder.master("local[1]").getOrCreate()
    record_imports("getOrCreate")
    assert spark.range(1).toDF("n").collect() == [(0,)]
    record_imports("collect")
    assert spark.createDataFrame([(1,)], "id int").count() == 1
    record_imports("createDataFrame")
    Path("imports.json").write_text(json.dumps(imports))
