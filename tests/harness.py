"""Runs real commands on copies of the suites in tests/suites and examples."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as xml
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
STOKER = ["java", "-XX:TieredStopAtLevel=1", "-jar", ROOT / "python/stoker/jars/stoker-cli.jar"]
SPARKS = os.environ.get("STOKER_TEST_SPARKS", "3.5.10 4.3.0").split()


@functools.cache
def run_script(name, *args):
    return subprocess.check_output([ROOT / "scripts" / name, *args], text=True).strip()


def get_python_executable(spark):
    return run_script("python-env", spark)


def get_connect_environment():
    """Adds the packages that Spark Connect needs to any PySpark."""
    (site_packages,) = Path(get_python_executable("runners")).parents[1].glob("lib/*/site-packages")
    return {"PYTHONPATH": str(site_packages)}


def _start_process_group():
    os.setpgrp()
    # A background job, as in CI, ignores SIGINT, and its children inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@dataclass
class Result:
    status: int
    output: str
    directory: Path

    @functools.cached_property
    def report(self):
        return json.loads((self.directory / ".stoker/report/report.json").read_text())

    def get_findings(self, kind):
        return [finding for finding in self.report["findings"] if finding["kind"] == kind]

    def get_single_finding(self, kind):
        matches = self.get_findings(kind)
        assert len(matches) == 1, self.output
        return matches[0]

    @functools.cached_property
    def cases(self):
        """The runner's own JUnit XML, by test name.

        Tests that share a name have the key `classname::name`. If that is shared too, later ones
        have `classname::name #2` and so on.
        """
        files = [*self.directory.glob("junit.xml"), *sorted(self.directory.glob("**/TEST-*.xml"))]
        elements = [case for file in files for case in xml.parse(file).iter("testcase")]
        names = [case.get("name").removesuffix("()") for case in elements]
        name_counts = Counter(names)
        key_counts = Counter()
        cases = {}
        for name, case in zip(names, elements, strict=True):
            key = name if name_counts[name] == 1 else f"{case.get('classname')}::{name}"
            key_counts[key] += 1
            cases[key if key_counts[key] == 1 else f"{key} #{key_counts[key]}"] = case
        return cases

    @property
    def failed(self):
        return self._find_cases_with("failure", "error")

    @property
    def skipped(self):
        """Includes pytest's expected failures."""
        return self._find_cases_with("skipped") - self.failed

    @property
    def passed(self):
        return set(self.cases) - self.failed - self.skipped

    def _find_cases_with(self, *tags):
        return {name for name, case in self.cases.items() if any(c.tag in tags for c in case)}

    def get_source_line(self, finding):
        """Returns the source line at the location of `finding`."""
        location = finding["location"]
        return (
            (self.directory / location["file"])
            .read_text()
            .splitlines()[location["line"] - 1]
            .strip()
        )


class Project:
    """A scratch project with its own temporary directory, so that leaked files can be detected."""

    def __init__(self, parent_directory, spark, *sources, name="a project"):
        self.directory = parent_directory / name
        self.tmp = parent_directory / "tmp"
        self.spark = spark
        self.directory.mkdir()
        self.tmp.mkdir()
        for source in sources:
            build_outputs = shutil.ignore_patterns(
                "target", "build", ".gradle", ".stoker", "__pycache__"
            )
            shutil.copytree(ROOT / source, self.directory, dirs_exist_ok=True, ignore=build_outputs)

    def write(self, name, text):
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_text(text)

    def start(self, *command, env=None):
        excluded = ("PYTEST_", "GITHUB_", "STOKER_", "CI", "JENKINS_", "TF_BUILD")
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(excluded)
        }
        defaults = {"TMPDIR": str(self.tmp), "SPARK_LOCAL_IP": "127.0.0.1", "NO_COLOR": "1"}
        # A build tool's own JVM exits before C2 compilation reduces its run time.
        defaults["MAVEN_OPTS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        return subprocess.Popen(
            command,
            cwd=self.directory,
            env={
                key: value for key, value in (inherited | defaults | (env or {})).items() if value
            },
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=_start_process_group,
        )

    def run(self, *command, env=None):
        process = self.start(*command, env=env)
        try:
            output, _ = process.communicate(timeout=900)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, 9)
            raise
        print(output[-20_000:])
        return Result(process.returncode, output, self.directory)

    def run_stoker(self, *command, options=(), env=None):
        return self.run(*STOKER, "run", *options, "--", *command, env=env)

    def build_pytest_command(self, *args):
        return [
            get_python_executable(self.spark),
            "-m",
            "pytest",
            "-q",
            "--junitxml=junit.xml",
            *args,
        ]

    def run_pytest(self, *args, options=(), env=None):
        """`stoker run -- python -m pytest ARGS`"""
        return self.run_stoker(*self.build_pytest_command(*args), options=options, env=env)

    def run_stock_pytest(self, *args, env=None):
        env = {"PYSPARK_PYTHON": get_python_executable(self.spark), **(env or {})}
        return self.run(*self.build_pytest_command(*args), env=env)

    def find_leaked_resources(self, timeout=0):
        """Returns Stoker's temporary directories and the project's running processes.

        Waits up to `timeout` seconds for them to disappear.
        """
        deadline = time.monotonic() + timeout
        while (remaining := self._list_live_resources()) and time.monotonic() < deadline:
            time.sleep(0.2)
        return remaining

    def _list_live_resources(self):
        processes = [
            process.info["cmdline"]
            for process in psutil.process_iter(["cwd", "cmdline"])
            if process.info["cwd"] == str(self.directory)
        ]
        return [*self.tmp.glob("stoker-*"), *processes]


def build_set_options(**settings):
    """Returns one `--set` option per keyword argument. `__` in a keyword becomes a dot."""
    keys = {key.replace("__", "."): value for key, value in settings.items()}
    return [f"--set=spark.stoker.{key}={value}" for key, value in keys.items()]


def build_maven_command(spark, *args, scala=None):
    scala = scala or ("2.12" if spark.startswith("3.") else "2.13")
    return ["mvn", "-B", "-q", "test", f"-Dspark.version={spark}", f"-Dscala.binary={scala}", *args]


def get_start_message(result):
    (message,) = re.findall(r"stoker: ((?:Cold|Warm) start: .*)", result.output)
    return message


def assert_out_of_memory(result):
    """The broadcast fails its test, or a task of it runs out of heap first and ends the JVM."""
    assert result.status != 0
    assert re.search("Not enough memory to build and broadcast|Java heap space", result.output)


def read_documented_block(page, text):
    """Returns the one code block of docs/`page` that contains `text`."""
    (block,) = (block for block in read_code_blocks(page) if text in block)
    return block


def read_code_blocks(page):
    return re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs" / page).read_text())
