"""Measures whether leaks slow later tests, and Stoker's overhead between two tests.

"$(scripts/python-env 4.3.0)" benchmarks/tracking/run.py
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(BENCHMARK_DIRECTORY)]


def measure_test_spans(test_count: int, command: list[str]) -> list[list[float]]:
    env = os.environ | {"TESTS": str(test_count), "PYSPARK_PYTHON": sys.executable}
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(command, cwd=directory, env=env, check=True, capture_output=True)
        spans: list[list[float]] = json.loads(Path(directory, "spans.json").read_text())
    return spans


def compute_median_gap_ms(spans: list[list[float]]) -> float:
    return 1000 * statistics.median(b[0] - a[1] for a, b in itertools.pairwise(spans))


def main() -> None:
    stock_spans = measure_test_spans(200, PYTEST)
    stoker_spans = measure_test_spans(
        2000, [str(BENCHMARK_DIRECTORY.parents[1] / "stoker"), "run", "--", *PYTEST]
    )
    second, last = (
        stoker_spans[199][1] - stoker_spans[99][1],
        stoker_spans[-1][1] - stoker_spans[-101][1],
    )
    print(f"last hundred / second hundred: {last:.1f} s / {second:.1f} s = {last / second:.2f}")
    stoker_gap, stock_gap = map(compute_median_gap_ms, (stoker_spans, stock_spans))
    print(f"between tests: {stoker_gap:.2f} ms, against {stock_gap:.2f} ms on stock")


if __name__ == "__main__":
    main()
