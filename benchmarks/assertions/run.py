"""Times Stoker's assertions against pyspark.testing, chispa and spark-testing-base.

    scripts/build -DskipTests && $(scripts/python-env 3.5.10) benchmarks/assertions/run.py

All run on stock Spark, with no agent, on equal DataFrames in the same order. Each peer can then use
its fastest check, the ordered one, while Stoker ignores order as it does by default.
"""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
PEERS_DIRECTORY = BENCHMARK_DIRECTORY / "target"
LIBRARIES = ["stoker", "pyspark.testing", "chispa", "spark-testing-base"]


def fetch_peers() -> None:
    if not (PEERS_DIRECTORY / "python" / "chispa").is_dir():
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--target",
            str(PEERS_DIRECTORY / "python"),
        ]
        subprocess.run([*pip, "chispa==0.12.0"], check=True)
    if not (PEERS_DIRECTORY / "dependency").is_dir():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        maven = [
            "mvn",
            "--batch-mode",
            "--quiet",
            "--file",
            str(BENCHMARK_DIRECTORY / "pom.xml"),
            goal,
        ]
        subprocess.run([*maven, "-DexcludeGroupIds=org.scala-lang"], check=True)


def run_measurement(
    *arguments: str, heap: str, timeout: float | None = None
) -> dict[str, dict[str, float]]:
    """Runs measure.py in a new JVM. Returns {} if it exceeds `timeout` seconds after warm-up."""
    python_path = os.pathsep.join(
        [str(BENCHMARK_DIRECTORY.parents[1] / "python"), str(PEERS_DIRECTORY / "python")]
    )
    with subprocess.Popen(
        [sys.executable, str(BENCHMARK_DIRECTORY / "measure.py"), heap, *arguments],
        env={**os.environ, "PYTHONPATH": python_path},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as child:
        assert child.stdout is not None
        killed = threading.Event()

        def kill_child() -> None:
            killed.set()
            os.killpg(child.pid, signal.SIGKILL)

        timer = threading.Timer(timeout or 0, kill_child)
        seconds: dict[str, dict[str, float]] = {}
        try:
            for line in child.stdout:
                if line == "warm\n" and timeout:
                    timer.start()
                elif line.startswith("{"):
                    timer.cancel()
                    seconds = json.loads(line)
        except KeyboardInterrupt:
            kill_child()
            raise
        finally:
            timer.cancel()
    if not seconds and not killed.is_set():
        sys.exit(f"measure.py {' '.join(arguments)} failed")
    return seconds


def format_table_row(case: str, seconds: dict[str, float], timeout: float = 0) -> str:
    """A peer that is not in `seconds` timed out. If all did, the speedup is a lower bound."""
    cells = [
        f"{seconds[name] * 1000:,.1f}" if name in seconds else f">{timeout * 1000:,.0f}"
        for name in LIBRARIES
    ]
    finished = [seconds[name] for name in LIBRARIES[1:] if name in seconds]
    speedup = f"{'' if finished else '>'}{min(finished, default=timeout) / seconds['stoker']:.1f}x"
    return "| " + " | ".join([case, *cells, speedup]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--rounds", dest="iterations", type=int, default=10, help="for 20 rows; 0 skips them"
    )
    parser.add_argument("--rows", type=int, default=5_000_000, help="0 skips the large case")
    parser.add_argument(
        "--limit", dest="timeout", type=float, default=20, help="seconds before a peer is killed"
    )
    options = parser.parse_args()
    fetch_peers()
    print("| Milliseconds | " + " | ".join(LIBRARIES) + " | Speedup over the fastest peer |")
    print("|---" * (len(LIBRARIES) + 2) + "|", flush=True)
    if options.iterations:
        for case, seconds in run_measurement(
            "small", str(options.iterations), *LIBRARIES, heap="1g"
        ).items():
            print(format_table_row(f"20 rows, {case}", seconds), flush=True)
    if options.rows:
        large = run_measurement("large", str(options.rows), "stoker", heap="1g")["equal"]
        for peer in LIBRARIES[1:]:
            peer_seconds = run_measurement(
                "large", str(options.rows), peer, heap="6g", timeout=options.timeout
            )
            large.update(peer_seconds.get("equal", {}))
        print(
            format_table_row(
                f"{options.rows:,} rows; heap 1 GB, peers 6 GB", large, options.timeout
            )
        )


if __name__ == "__main__":
    main()
