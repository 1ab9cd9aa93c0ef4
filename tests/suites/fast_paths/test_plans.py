"""Plans that are large enough for the planner's fast paths, and small enough for stock Spark."""

import os
import random
import re
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from test_observe import capture_outcome


def normalize_ids(text):
    """Numbers the expression ids in their order of appearance."""
    ids = {}
    return re.sub(r"#\d+", lambda match: f"#{ids.setdefault(match[0], len(ids))}", text)


def describe_query(df):
    query = df._jdf.queryExecution()
    plans = [query.analyzed().toString(), query.optimizedPlan().toString()]
    return [normalize_ids("\n".join(plans)), df.select("*", F.spark_partition_id()).collect()]


def add_columns(df, count):
    return reduce(lambda df, index: df.withColumn(f"c{index}", df.id + index), range(count), df)


def test_long_chains(spark, results, tmp_path):
    base = add_columns(spark.range(4), 18)
    doubled = (F.col("id") * 2).alias("id")
    results["self-join"] = describe_query(base.join(base, "id").select("id").where("id > 1"))
    results["reused alias"] = describe_query(base.select(doubled).select(doubled).select(doubled))
    results["subquery"] = describe_query(
        spark.sql("select id from {base} where id in (select c1 from {base})", base=base)
    )[1]
    observed = add_columns(spark.range(4).observe("totals", F.count("id")), 18)
    results["repeated observation"] = capture_outcome(
        lambda: observed.observe("totals", F.max("id")).columns
    )
    spark.range(1).write.json(str(tmp_path / "rows"))
    files = [spark.read.schema("id long").json(str(tmp_path / "rows")) for _ in range(2)]
    joined = add_columns(files[0].join(files[1], "id"), 18)
    results["ambiguous file"] = capture_outcome(lambda: joined.select(F.input_file_name()).columns)


def test_constraints_of_renames(spark, results):
    """Spark copies each filter 256 times or more, and Stoker derives the same set directly."""
    first, last = map(int, os.environ["SEEDS"].split())
    names = [f"c{index}" for index in range(8)]
    source = spark.createDataFrame([tuple(range(8)), (None,) * 8], names).limit(5)
    for seed in range(first, min(last, first + 6)):
        rng = random.Random(seed)
        conditions = ["c0 > 0", "c1 = c2", "c3 = 3", "c4 + c5 < c6", "isnotnull(c7)"]
        df = source.where(" and ".join([" + ".join(names) + " > 0", *rng.sample(conditions, 2)]))
        columns = [f"{name} as {name}_new" for name in names]
        columns += rng.sample(["c0", "c5", "c4 + c5 as total", "1 as one", "c6 as copy"], 2)
        rng.shuffle(columns)
        constraints = df.selectExpr(*columns)._jdf.queryExecution().analyzed().constraints()
        results[seed] = normalize_ids(constraints.toSeq().mkString("; "))


def test_skipped_ancestors(spark, results):
    parts = [
        spark.range(index, index + 2, 1, 2).withColumn("k", F.lit(index)) for index in range(9)
    ]
    cached = reduce(DataFrame.union, parts).repartition(20, "k").cache()
    for name, df in (("union", reduce(DataFrame.union, parts)), ("cache", cached), ("hit", cached)):
        query = df.select("*", F.spark_partition_id())
        rows = query.collect()
        leaves = query._jdf.queryExecution().executedPlan().collectLeaves()
        metrics = [leaves.apply(index).metrics() for index in range(leaves.size())]
        row_counts = [
            metric.apply("numOutputRows").value()
            for metric in metrics
            if metric.contains("numOutputRows")
        ]
        results[name] = [rows, row_counts]
    cached.unpersist()


def test_cached_columns(spark, results, costs):
    expressions = ["string(id)", "cast(id as decimal(9, 1))", "cast(id as decimal(30, 2))"]
    expressions += ["array(id)", "array(string(id))", "struct(id)"]
    if spark.version >= "4":
        expressions += ["string(id) collate utf8_binary", "string(id) collate utf8_lcase"]
    for text in expressions:
        df = spark.range(0, 4, 1, 2).selectExpr(f"{text} as value").cache()
        results[text] = repr(df.collect())
        df.unpersist()
    long_type = spark._jvm.org.apache.spark.sql.types.DataTypes.LongType
    column_types = spark._jvm.PythonUtils.toSeq([long_type] * 3)
    costs["bytes for a column accessor"] = spark._jvm.Probes.measureAccessorAllocation(column_types)


def test_row_checksums(spark, results):
    """Spark compares these, since 4.1, to detect a retried task whose rows changed."""
    if spark.version < "4.1":
        return
    session = spark.newSession()
    session.conf.set("spark.sql.shuffle.orderIndependentChecksum.enabled", "true")
    session.conf.set("spark.sql.adaptive.enabled", "false")
    query = session.range(0, 40, 1, 4).repartition(20, "id")._jdf.queryExecution()
    query.toRdd().count()
    shuffle_id = query.executedPlan().shuffleDependency().shuffleId()
    results.update(enumerate(spark._jvm.Probes.getRowChecksums(shuffle_id)))


def test_small_broadcasts(spark, results, costs):
    runtime = spark._jvm.Runtime.getRuntime()

    def measure_live_bytes():
        spark._jvm.System.gc()
        return runtime.totalMemory() - runtime.freeMemory()

    initial_bytes = measure_live_bytes()
    df = spark.range(5).withColumn("key", F.col("id").cast("string"))
    for index in range(8):
        lookup = spark.range(index + 2).withColumn(f"v{index}", F.col("id") * index)
        lookup = lookup.withColumn("key", F.col("id").cast("string"))
        key, unused = ("key", "id") if index % 2 else ("id", "key")
        df = df.join(F.broadcast(lookup.drop(unused)), key, "left")
    results["rows"] = df.collect()
    plan = df._jdf.queryExecution().executedPlan().toString()
    results["sizes"] = re.findall(r"sizeInBytes=[\d.]+ \w+", plan)
    costs["megabytes of 8 broadcasts"] = (measure_live_bytes() - initial_bytes) >> 20
    # Pages that return to Spark's pool must still be whole.
    results["aggregate"] = spark.range(20_000).groupBy(F.col("id").cast("string")).count().count()
