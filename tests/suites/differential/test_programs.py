"""Runs seeded programs, and writes what it observes to observations.json for a comparison.

Each step is a test, so that its caches have no owner in later steps and can be spilled.
"""

import json
import os
import random
import re
from pathlib import Path

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

STEP_COUNT = 14
OBSERVATIONS = []


@pytest.fixture(scope="session")
def spark():
    yield (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.memory", "640m")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.log.level", "OFF")
        .getOrCreate()
    )
    Path("observations.json").write_text(json.dumps(OBSERVATIONS, default=str))


class Program:
    """Every DataFrame has the columns k and v, and at most a few dozen rows."""

    def __init__(self, spark, seed, source_directory):
        spark.catalog.clearCache()
        spark.conf.set("spark.sql.adaptive.enabled", seed % 4 != 3)
        self.spark, self.seed, self.random = spark, seed, random.Random(seed)
        for index in range(2):
            lines = (f"{self.random.randrange(5)},{10 * index + row}\n" for row in range(4))
            (source_directory / f"{index}.csv").write_text("".join(lines) + "0,7\n" * index)
        self.dfs = [
            spark.range(0, 8, 1, 2).selectExpr("id % 5 AS k", "id AS v").alias("origin"),
            spark.read.schema("k long, v long").csv(str(source_directory)).alias("origin"),
        ]
        self.random.shuffle(self.dfs)

    def run_step(self):
        latest, earlier = self.dfs[-1], self.random.choice(self.dfs)
        choice = self.random.randrange(12)
        if choice == 0:
            self.spark.catalog.clearCache()
        elif choice < 3:
            self.random.choice(self.dfs[-2:]).unpersist()
        else:
            latest = self.derive(latest, earlier)
            self.dfs.append(latest.cache() if choice > 3 else latest)
        if self.random.randrange(3):
            self.observe("rows", lambda: latest.select("k", "v"))
        self.observe(*self.random.choice(create_probes(latest, earlier)))

    def derive(self, left, right):
        # A unique term keeps two DataFrames from sharing one cache by chance.
        value = (F.col("v") + len(self.dfs)) % 101
        total = F.sum(value).alias("v")
        joined = left.alias("a").join(right.alias("b"), "k", self.random.choice(["inner", "left"]))
        return self.random.choice(
            [
                lambda: left.withColumn("v", value),
                lambda: left.filter("k <> 3").withColumn("v", value).alias("origin"),
                lambda: left.union(right).groupBy("k").agg(total),
                lambda: joined.select("k", F.expr("a.v + b.v AS v")).groupBy("k").agg(total),
                lambda: left.join(right.filter("v % 4 = 0"), "k", "anti").withColumn("v", value),
            ]
        )()

    def observe(self, probe_name, create_query):
        observation = {"seed": self.seed, "probe": probe_name}
        try:
            query = create_query()
            observation |= {"schema": query.schema.json(), "rows": query.collect()}
            plan = query._jdf.queryExecution().optimizedPlan().toString()
            observation["isCut"] = "StokerCut" in plan
        except (PySparkException, Py4JJavaError) as error:
            observation["error"] = [
                type(error).__name__,
                re.findall(r"\[([A-Z_.]{6,})]", str(error))[:1],
            ]
        OBSERVATIONS.append(observation)


def create_probes(latest, earlier):
    file_name = F.substring_index(F.input_file_name(), "/", -1)
    return [
        (
            "aliased join",
            lambda: latest.alias("a").join(earlier.alias("b"), F.expr("a.k = b.k + 1")),
        ),
        ("unknown column", lambda: latest.select("missing")),
        ("qualified filter", lambda: latest.filter("origin.v > 2")),
        ("earlier column", lambda: latest.filter(earlier.v > 2)),
        ("drop", lambda: latest.join(earlier, "k").drop(earlier.v)),
        ("self-join", lambda: earlier.join(latest, earlier.k > latest.k)),
        ("joined column", lambda: earlier.join(latest, "k").select(latest.v)),
        ("file name", lambda: latest.select("k", file_name.alias("file"))),
        ("layout", lambda: latest.select("v", F.rand(7), F.monotonically_increasing_id())),
    ]


@pytest.fixture(scope="module", params=range(*map(int, os.environ["SEEDS"].split())))
def program(request, spark, tmp_path_factory):
    return Program(spark, request.param, tmp_path_factory.mktemp("source"))


@pytest.mark.parametrize("step", range(STEP_COUNT))
def test_step(spark, program, step):
    if step % 5 == 3:
        # Enough for a spill to be worthwhile.
        assert spark.range(1_000_000).select(F.rand(step)).cache().count() == 1_000_000
    elif step % 5 == 4 and "STOKER_RUN" in os.environ:
        assert spark._jvm.dev.stoker.spark.track.CacheSpiller.spillUnownedBlocks()
    if step % 5 != 3:
        program.run_step()
