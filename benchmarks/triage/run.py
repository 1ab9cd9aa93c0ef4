"""Times `stoker triage` in a 128 MB heap: throughput, growth with size, and a small log.

Usage: python3 benchmarks/triage/run.py [MEGABYTES]    (1024 by default; run scripts/build first)
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JAR = ROOT / "python/stoker/jars/stoker-cli.jar"
RECORDINGS = ROOT / "stoker-triage/src/test/resources/recordings"
MB = 1 << 20


def time_triage(log: Path, expected_kind: str) -> tuple[float, float]:
    """Return the wall and CPU seconds of one command. Exit unless it finds only expected_kind."""
    command = ["java", "-Xmx128m", "-XX:+UseSerialGC", "-jar", str(JAR), "triage"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    result = subprocess.run(
        [*command, "--format", "json", str(log)], capture_output=True, text=True
    )
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    findings = json.loads(result.stdout)["findings"] if result.returncode == 1 else []
    if [finding["kind"] for finding in findings] != [expected_kind]:
        sys.exit(
            f"Expected one {expected_kind} finding, got exit status {result.returncode}:\n"
            f"{result.stdout[:2000]}{result.stderr}"
        )
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def build_log_templates() -> dict[str, tuple[bytes, bytes, bytes]]:
    """Map each log's name to its header, repeated body and footer."""
    maven = (RECORDINGS / "surefire-fork-oom.log").read_bytes()
    start, end = maven.index(b"Using Spark's"), maven.index(b"[ERROR]")
    verbose = maven[:start], maven[start:end], maven[end:]

    def add_timestamps(part: bytes) -> bytes:
        return b"".join(b"2027-01-04T13:24:38.1234567Z " + line for line in part.splitlines(True))

    return {
        "Spark's INFO lines": verbose,
        "The same from GitHub Actions": (
            add_timestamps(verbose[0]),
            add_timestamps(verbose[1]),
            add_timestamps(verbose[2]),
        ),
        "Only failed runs": (b"", (RECORDINGS / "pytest-cascade.log").read_bytes(), b""),
    }


def write_log(log: Path, template: tuple[bytes, bytes, bytes], megabytes: int) -> float:
    """Write a log of at least `megabytes` MB, and return its size in MB."""
    header, body, footer = template
    with log.open("wb") as out:
        out.write(header)
        while out.tell() < megabytes * MB:
            out.write(body)
        out.write(footer)
        return out.tell() / MB


def main() -> None:
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 1024
    small_log_times = [
        time_triage(RECORDINGS / "pytest-cascade.log", "heap-space") for _ in range(5)
    ]
    wall, cpu = (statistics.median(column) for column in zip(*small_log_times, strict=True))
    print(f"A 43 KB log, median of 5: {wall:.2f} s ({cpu:.2f} s of CPU)\n")
    print("| Log | MB | Seconds | CPU seconds | MB/s | Time relative to a tenth of the size |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        log = Path(directory) / "build.log"
        for name, template in build_log_templates().items():
            write_log(log, template, megabytes // 10)
            tenth_size_seconds, _ = time_triage(log, "heap-space")
            size = write_log(log, template, megabytes)
            wall, cpu = time_triage(log, "heap-space")
            time_ratio = wall / tenth_size_seconds
            figures = f"{size:.0f} | {wall:.1f} | {cpu:.1f} | {size / wall:.0f} | {time_ratio:.1f}x"
            print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
