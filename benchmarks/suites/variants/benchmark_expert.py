"""A pytest plugin: overrides the suite's settings with every known manual tuning."""

from pathlib import Path

from benchmark_builder import patch_builder

lines = Path(__file__).with_name("expert.properties").read_text().split()
python_overrides = {"spark.master": "local[1]", "spark.sql.execution.arrow.pyspark.enabled": "true"}
patch_builder(overrides=dict(line.split("=") for line in lines) | python_overrides)
