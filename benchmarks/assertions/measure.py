"""Times assertions in one JVM: measure.py HEAP small|large ITERATIONS|ROWS LIBRARY..."""

from __future__ import annotations

import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import stoker
from pyspark.sql import DataFrame, SparkSession

Assertion = Callable[[DataFrame, DataFrame], object]

WARMUP_ITERATIONS = 2
SCHEMA = "id bigint, name string, price double, tags array<string>"
ROWS = [(i, f"name {i}", i / 7, ["a", str(i % 3)]) for i in range(20)]


def start_session(heap: str) -> SparkSession:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.memory", heap)
        .config("spark.driver.maxResultSize", "0")
        .config("spark.driver.extraClassPath", str(Path(__file__).parent / "target/dependency/*"))
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def load_assertion(spark: SparkSession, library: str) -> Assertion:
    if library == "pyspark.testing":
        # Spark 3.5 uses this name, which NumPy 2 removed.
        vars(importlib.import_module("numpy"))["NaN"] = float("nan")
        from pyspark.testing import assertDataFrameEqual

        return lambda actual, expected: assertDataFrameEqual(actual, expected, checkRowOrder=True)
    if library == "chispa":
        from chispa import assert_df_equality

        return lambda actual, expected: assert_df_equality(actual, expected, ignore_nullable=True)
    if library == "spark-testing-base":
        suite = spark._jvm.com.holdenkarau.spark.testing.JavaDataFrameSuiteBase()
        default_show = getattr(suite, "assertDataFrameEquals$default$3")()
        return lambda actual, expected: suite.assertDataFrameEquals(
            expected._jdf, actual._jdf, default_show
        )
    return stoker.assert_frame_equal


def generate_dataframe(spark: SparkSession, row_count: int) -> DataFrame:
    return spark.range(row_count).selectExpr(
        "id", "concat('name ', id) name", "id / 7 price", "array('a', string(id % 3)) tags"
    )


def time_assertion(assertion: Assertion, create_dataframe: Callable[[], DataFrame]) -> float:
    actual, expected = create_dataframe(), create_dataframe()
    start_time = time.perf_counter()
    assertion(actual, expected)
    return time.perf_counter() - start_time


def require_failure(assertion: Assertion, spark: SparkSession) -> None:
    """Guards against timing an assertion that accepts any input."""
    try:
        assertion(
            generate_dataframe(spark, 3).replace("name 1", "other"), generate_dataframe(spark, 3)
        )
    except Exception:
        return
    sys.exit("An assertion passed on DataFrames that differ.")


def measure_small_cases(
    spark: SparkSession, assertions: dict[str, Assertion], iterations: int
) -> object:
    cases: dict[str, Callable[[], DataFrame]] = {
        "made by stoker.frame": lambda: stoker.frame(spark, ROWS, SCHEMA),
        "computed by a query": lambda: generate_dataframe(spark, len(ROWS)),
        "made by createDataFrame": lambda: spark.createDataFrame(ROWS, SCHEMA),
    }
    medians = {}
    for case, create_dataframe in cases.items():
        # Libraries are interleaved, so that the JVM is equally warm for each.
        samples = [
            {
                library: time_assertion(assertion, create_dataframe)
                for library, assertion in assertions.items()
            }
            for _ in range(iterations + WARMUP_ITERATIONS)
        ]
        medians[case] = {
            library: statistics.median(sample[library] for sample in samples[WARMUP_ITERATIONS:])
            for library in assertions
        }
    return medians


def main() -> None:
    heap, size, count, *libraries = sys.argv[1:]
    spark = start_session(heap)
    assertions = {library: load_assertion(spark, library) for library in libraries}
    for assertion in assertions.values():
        assertion(generate_dataframe(spark, 3), generate_dataframe(spark, 3))
        require_failure(assertion, spark)
    print("warm", flush=True)
    if size == "small":
        result = measure_small_cases(spark, assertions, int(count))
    else:
        seconds = {
            library: time_assertion(assertion, lambda: generate_dataframe(spark, int(count)))
            for library, assertion in assertions.items()
        }
        result = {"equal": seconds}
    print(json.dumps(result), flush=True)
    spark.stop()


if __name__ == "__main__":
    main()
