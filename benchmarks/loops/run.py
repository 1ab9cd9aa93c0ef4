"""Times growing plans under Stoker against stock Spark. Run scripts/build first.

Usage: python3 benchmarks/loops/run.py [--spark VERSION] [--full] [GROUP ...]

Groups: `plans` has no cache; `unfinishable` has what stock Spark cannot run; `loops` compares
cache() with checkpoint() or localCheckpoint() in its place on stock Spark. Every case checks its
result. "Late" is the mean time of an iteration in a loop's last third.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
JARS = ROOT / "python/stoker/jars"
PLUGIN = f"--jars '{JARS}/stoker-spark.jar' --conf spark.plugins=dev.stoker.StokerPlugin"


class Case(NamedTuple):
    shape: str
    length: int
    row_count: int = 100
    method_name: str = "cache"


Timestamps = list[float]


def run_cases(python: str, mode: str, heap: str, cases: list[Case]) -> dict[Case, Timestamps]:
    """Runs the cases in one JVM, after warming it on a short form of each shape."""
    warm_up = list(dict.fromkeys(case._replace(length=2, row_count=100) for case in cases))
    command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    if mode == "stoker run":
        command = ["java", "-jar", str(JARS / "stoker-cli.jar"), "run", "--", *command]
    with tempfile.TemporaryDirectory() as directory:
        cases_file = Path(directory, "cases.json")
        cases_file.write_text(json.dumps(warm_up + cases))
        options = f"--driver-memory {heap} {PLUGIN if mode == 'guard' else ''} pyspark-shell"
        env = {
            "CASES_FILE": str(cases_file),
            "PYSPARK_PYTHON": python,
            "PYSPARK_SUBMIT_ARGS": options,
            "PYTHONDONTWRITEBYTECODE": "1",
            "SPARK_LOCAL_IP": "127.0.0.1",
        }
        command.append(str(Path(__file__).with_name("workload.py")))
        process = subprocess.run(
            command, cwd=directory, env=os.environ | env, capture_output=True, text=True
        )
        if process.returncode != 0:
            sys.exit(f"{mode} failed:\n{process.stdout[-4000:]}{process.stderr[-2000:]}")
        results: list[Timestamps] = json.loads(cases_file.read_text())
    return dict(zip(cases, results[len(warm_up) :], strict=True))


def compute_mean_seconds(timestamps: Timestamps, start: int, end: int) -> float:
    return (timestamps[end] - timestamps[start]) / (end - start)


def print_loop_ratio(title: str, actual: Timestamps, baseline: Timestamps) -> None:
    end = len(actual) - 1
    parts = []
    for name, start in (("late", end * 2 // 3), ("whole", 0)):
        first, second = (compute_mean_seconds(run, start, end) for run in (actual, baseline))
        parts.append(
            f"{name} {first * 1000:5.0f} vs {second * 1000:5.0f} ms, {second / first:4.2f}x"
        )
    print(f"{title:66}{'   '.join(parts)}", flush=True)


def compare_plans(python: str, is_full: bool) -> None:
    lengths = {"withColumn": 400, "unionByName": 300, "left join": 50, "aliases of a filter": 14}
    lengths |= {"rename and cast": 150, "anti join": 50, "pivot": 200, "window": 60}
    cases = [Case(shape, length) for shape, length in lengths.items()]
    tripled = [case._replace(length=3 * case.length) for case in cases] if is_full else []
    stock = run_cases(python, "stock", "1g", cases)
    for case, (start, end) in run_cases(python, "stoker run", "1g", cases + tripled).items():
        line = f"{case.shape}, {case.length}: {end - start:.1f} s"
        if case in stock:
            stock_seconds = stock[case][1] - stock[case][0]
            line += f" vs {stock_seconds:.1f} s on stock, {stock_seconds / (end - start):.1f}x"
        print(line, flush=True)


def time_unfinishable_plans(python: str, is_full: bool) -> None:
    cases = [
        Case("rewritten column", 200),
        Case("view self-join", 30, 1009),
        Case("breadth-first search", 40, 60),
    ]
    for case in cases:
        timestamps = run_cases(python, "stoker run", "1g", [case])[case]
        print(f"{case.shape}, {case.length}: {timestamps[-1] - timestamps[0]:.1f} s", flush=True)
    if is_full:
        case = Case("union", 1000, 128)
        timestamps = run_cases(python, "guard", "1g", [case])[case]
        early, late = (compute_mean_seconds(timestamps, start, start + 100) for start in (100, 900))
        print(f"union, 1,000 iterations: the last hundred take {late / early:.2f}x the second")


def compare_loops(python: str, is_full: bool) -> None:
    lengths = (24, 100) if is_full else (24,)
    sizes = [(length, row_count) for length in lengths for row_count in (100, 200_000)]
    loops = [Case(shape, *size) for shape in ("columns", "union") for size in sizes]
    large_loops = [Case(shape, 24, 5_000_000) for shape in ("columns", "union") if is_full]
    comparisons = [
        ("stoker run", "localCheckpoint", loops),
        ("guard", "checkpoint", loops + large_loops),
    ]
    for mode, method_name, cases in comparisons:
        baselines = [case._replace(method_name=method_name) for case in cases]
        stock = run_cases(python, "stock", "3g", baselines)
        for case, timestamps in run_cases(python, mode, "3g", cases).items():
            title = (
                f"{case.shape}, {case.length} x {case.row_count:,} rows: {mode} vs {method_name}()"
            )
            print_loop_ratio(title, timestamps, stock[case._replace(method_name=method_name)])


GROUPS = {"plans": compare_plans, "unfinishable": time_unfinishable_plans, "loops": compare_loops}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=list(GROUPS))
    parser.add_argument("--spark", default="4.3.0")
    parser.add_argument("--full", action="store_true", help="longer plans and loops, more rows")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"GROUP must be one of {list(GROUPS)}, got {sorted(unknown)}")
    python = subprocess.check_output([ROOT / "scripts/python-env", args.spark], text=True).strip()
    for group in args.groups:
        GROUPS[group](python, args.full)


if __name__ == "__main__":
    main()
