"""Times a warm rerun of one test against stock's cold run, whole process, and logs the live heap.

scripts/build -DskipTests && "$(scripts/python-env 4.3.0)" benchmarks/warm/run.py [RERUNS]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
ROOT = BENCHMARK_DIRECTORY.parents[1]
PYTEST = [
    sys.executable,
    "-m",
    "pytest",
    "-q",
    "-p",
    "no:cacheprovider",
    BENCHMARK_DIRECTORY / "test_join.py",
]
PLUGIN = {"PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": "stoker.plugin"}


def time_command(command: list[str | Path], **variables: str) -> float:
    env = os.environ | {"PYSPARK_PYTHON": sys.executable} | variables
    start = time.perf_counter()
    subprocess.run(command, env=env, check=True, capture_output=True)
    return time.perf_counter() - start


def measure_live_heap_mb() -> int:
    jvm = json.loads(Path(".stoker/report/report.json").read_text())["jvms"][0]["id"]
    histogram = subprocess.check_output(["jcmd", jvm, "GC.class_histogram"], text=True)
    return int(histogram.split()[-1]) >> 20


def main(rerun_count: int) -> None:
    stock_seconds = statistics.median(time_command(PYTEST) for _ in range(3))
    print(f"stock, cold: {stock_seconds:.2f} s")
    variants: dict[str, tuple[list[str | Path], dict[str, str], int]] = {
        "stoker run": ([ROOT / "stoker", "run", "--keep-warm", "--", *PYTEST], {}, 10),
        "plugin": ([*PYTEST, "--keep-warm"], PLUGIN, rerun_count),
    }
    for name, (command, variables, run_count) in variants.items():
        time_command(command, **variables)
        times = []
        for run_number in range(1, run_count + 1):
            # A person takes at least this long to edit, and the JVM resets meanwhile.
            time.sleep(0.3)
            times.append(time_command(command, **variables))
            if run_number == 10 or run_number % 50 == 0:
                print(f"  live heap after {run_number} reruns: {measure_live_heap_mb()} MB")
        warm_seconds = statistics.median(times)
        print(f"{name}, warm: {warm_seconds:.2f} s, {stock_seconds / warm_seconds:.1f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        try:
            main(int(sys.argv[1]) if sys.argv[1:] else 10)
        finally:
            subprocess.run([ROOT / "stoker", "stop"], check=True)
