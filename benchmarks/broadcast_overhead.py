"""Times joins that fit in the heap with the broadcast guard on and off, in the same JVM.

Build first, then: $(scripts/python-env 4.3.0) benchmarks/broadcast_overhead.py [ITERATIONS]
"""

import statistics
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

QUERY = """
  select /*+ broadcast(b) */ count(nullif(label, string(a.id))) from range(100) a
  join (select id, sha2(string(id), 256) label from range({})) b using (id)
"""


def time_join(spark: SparkSession, row_count: int, is_guarded: bool) -> float:
    runtime = spark.sparkContext._jvm.dev.stoker.spark.run.StokerRuntime  # type: ignore[union-attr]
    overrides = {"spark.stoker.broadcastGuard": str(is_guarded).lower()}
    runtime.setSettings(runtime.getSettings().withOverrides(overrides))
    start = time.perf_counter()
    spark.sql(QUERY.format(row_count)).collect()
    return time.perf_counter() - start


def main(base_iterations: int) -> None:
    [jar] = Path(__file__).parent.parent.glob("stoker-spark/target/stoker-spark-*[0-9].jar")
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.extraClassPath", str(jar.resolve()))
        .config("spark.plugins", "dev.stoker.StokerPlugin")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    for row_count, iterations in ((20, base_iterations * 10), (300_000, base_iterations)):
        ratios = []
        for iteration in range(iterations):
            order = (True, False) if iteration % 2 else (False, True)
            seconds = {is_guarded: time_join(spark, row_count, is_guarded) for is_guarded in order}
            ratios.append(seconds[True] / seconds[False])
        print(f"{row_count:,} rows: {statistics.median(ratios):.2f}x the time without the guard")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
