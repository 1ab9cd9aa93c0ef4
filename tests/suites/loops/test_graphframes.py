"""GraphFrames' own loop, which caches four DataFrames per iteration, with AQE enabled."""

import pytest
from pyspark.sql import DataFrame, SparkSession


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.memory", "1g")
        .config("spark.driver.extraClassPath", "jars/*")
        .config("spark.sql.shuffle.partitions", "2")
        .getOrCreate()
    )
    session.sparkContext.setCheckpointDir(str(tmp_path_factory.mktemp("checkpoints")))
    return session


@pytest.mark.parametrize("checkpoint_interval", [2, -1])
def test_connected_components(spark, checkpoint_interval):
    nodes = spark.range(32)
    edges = nodes.filter("id % 16 > 0").selectExpr("id - 1 AS src", "id AS dst")
    graph = spark._jvm.org.graphframes.GraphFrame.apply(nodes._jdf, edges._jdf)

    # Any other broadcast threshold makes the library turn adaptive execution off.
    algorithm = graph.connectedComponents().setBroadcastThreshold(-1)
    components = DataFrame(algorithm.setCheckpointInterval(checkpoint_interval).run(), spark)

    assert dict(components.collect()) == {node: node // 16 * 16 for node in range(32)}
    components.unpersist()
    assert spark.sparkContext._jsc.getPersistentRDDs().isEmpty()
