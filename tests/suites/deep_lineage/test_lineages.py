"""Uses JVM RDDs, because PySpark fuses a chain of Python functions into one RDD."""

from pyspark.ml.recommendation import ALS


def create_jvm_rdd(spark, values):
    return spark.sparkContext._jsc.parallelize(values, 1)


def build_union_chain(spark, depth):
    rdd, empty = create_jvm_rdd(spark, [1, 2, 3]), spark.sparkContext._jsc.emptyRDD()
    for _ in range(depth - 1):
        rdd = rdd.union(empty)
    return rdd


def submit_shuffle_chain(spark, shuffle_count):
    """Submits a job for no partition, which traverses the lineage and runs no stage."""
    rdd = create_jvm_rdd(spark, [1, 2, 3])
    partitioner = spark._jvm.org.apache.spark.HashPartitioner
    pairs = rdd.zip(rdd)
    for index in range(shuffle_count):
        pairs = pairs.partitionBy(partitioner(1 + index % 2))
    return pairs.collectPartitions(spark.sparkContext._gateway.new_array(spark._jvm.int, 0))


def fit_als(spark, iteration_count):
    rows = [(user, item, float(user + item)) for user in range(3) for item in range(3)]
    ratings = spark.createDataFrame(rows, "user int, item int, rating float")
    als = ALS(rank=2, maxIter=iteration_count, numUserBlocks=1, numItemBlocks=1, seed=1)
    return als.fit(ratings)


def test_short_chain(spark):
    assert list(build_union_chain(spark, 120).collect()) == [1, 2, 3]


def test_long_chain(spark):
    rdd = build_union_chain(spark, 2000)
    assert not rdd.rdd().isBarrier()
    assert list(rdd.collect()) == [1, 2, 3]
    assert rdd.count() == 3
    assert not rdd.isCheckpointed()
    assert spark.sparkContext.getCheckpointDir() is None


def test_short_shuffle_chain(spark):
    assert len(submit_shuffle_chain(spark, 400)) == 0


def test_long_shuffle_chain(spark):
    assert len(submit_shuffle_chain(spark, 1500)) == 0


def test_als_with_default_iterations(spark):
    assert fit_als(spark, 10).userFactors.count() == 3


def test_als_with_many_iterations(spark):
    assert fit_als(spark, 30).userFactors.count() == 3


def test_pregel_on_a_deep_graph(spark, tmp_path):
    vertex_count = 3
    edges = tmp_path / "edges.txt"
    edges.write_text("".join(f"{vertex} {vertex + 1}\n" for vertex in range(vertex_count - 1)))
    graphx = spark._jvm.org.apache.spark.graphx
    level = spark._jvm.org.apache.spark.storage.StorageLevel.MEMORY_ONLY()
    graph = graphx.GraphLoader.edgeListFile(spark._jsc.sc(), str(edges), False, 1, level, level)
    for _ in range(400):
        graph = graph.reverse()
    vertices = graph.ops().connectedComponents().vertices().toJavaRDD().collect()
    assert [vertex._2() for vertex in vertices] == [0] * vertex_count


def test_dataframe_cache_loop(spark):
    frame = spark.range(3, numPartitions=1)
    for _ in range(60):
        frame = frame.selectExpr("id + 1 AS id").cache()
    assert frame.count() == 3
    spark.catalog.clearCache()
