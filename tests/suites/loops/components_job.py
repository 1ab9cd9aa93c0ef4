"""Connected components by label propagation, as a job for spark-submit."""

import json
import time
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

CHAINS, LENGTH = 3, 26

spark = SparkSession.builder.getOrCreate()
spark.sparkContext.setCheckpointDir(Path("checkpoints").absolute().as_uri())

nodes = spark.range(CHAINS * LENGTH)
edges = nodes.filter(F.col("id") % LENGTH > 0).selectExpr("id - 1 AS src", "id AS dst").checkpoint()
labels, total, iteration_count = nodes.withColumn("label", F.col("id")), None, 0
while True:
    sent = labels.join(edges, labels.id == edges.src).selectExpr("dst AS id", "label")
    updated = labels.unionByName(sent).groupBy("id").agg(F.min("label").alias("label")).cache()
    previous, total = total, updated.agg(F.sum("label")).first()[0]
    labels.unpersist()
    labels, iteration_count = updated, iteration_count + 1
    if total == previous:
        break
    if iteration_count == 17:
        Path("halfway").touch()
        while Path("halfway").exists():
            time.sleep(0.1)

Path("sizes.json").write_text(json.dumps(sorted(labels.groupBy("label").count().collect())))
spark.stop()
