"""`stoker run` itself: usage errors, exit status, output, locale, signals and temporary files."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest
from harness import ROOT, STOKER, Project, build_set_options, get_python_executable

LEAKING_TEST = """
from pyspark.sql import SparkSession

def test_leak():
    spark = SparkSession.builder.master("local[1]").getOrCreate()
    spark.range(1).cache()
"""
BLOCKING_TEST = """
import time
from pyspark.sql import SparkSession

def test_waits():
    SparkSession.builder.master("local[1]").getOrCreate()
    print("started", flush=True)
    time.sleep(600)
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, None)


def start_blocking_test(project):
    project.write("test_waits.py", BLOCKING_TEST)
    command = project.build_pytest_command("-s", "test_waits.py")
    process = project.start(*STOKER, "run", *build_set_options(cacheDir="cache"), "--", *command)
    assert any("started" in line for line in process.stdout)
    return process


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (build_set_options(isolaton="full"), "Did you mean spark.stoker.isolation?"),
        (build_set_options(isolation="some"), "Use auto or report or full."),
        (["--set=isolation=full"], "Unknown setting isolation."),
        (["--fail-on=cache-leek"], "Did you mean cache-leak?"),
        (["--report-dir=file/report"], "is not a writable directory"),
    ],
)
def test_an_invalid_option_prints_one_error_line_before_the_command_runs(project, options, message):
    project.write("file", "")
    result = project.run_stoker("touch", "ran", options=options)
    assert (result.status, result.output.count("\n"), message in result.output) == (2, 1, True)
    assert not (project.directory / "ran").exists()


@pytest.mark.parametrize(("command", "message"), [([], "No command"), (["nonesuch"], "nonesuch")])
def test_a_missing_command_prints_one_error_line(project, command, message):
    result = project.run_stoker(*command)
    assert (result.status, result.output.count("\n"), message in result.output) == (2, 1, True)
    assert project.find_leaked_resources() == []


def test_the_exit_status_is_kept_and_a_run_without_spark_is_incomplete(project):
    result = project.run_stoker("sh", "-c", "java -version && echo @out --set && exit 7")
    assert (result.status, "@out --set" in result.output) == (7, True)
    assert "never attached" in result.output and "nothing found" not in result.output.lower()
    assert result.report["complete"] is False


def test_fail_on_fails_a_run_that_never_attached(project):
    result = project.run_stoker("true", options=["--fail-on=cache-leak"])
    assert (result.status, "not fully checked for cache-leak" in result.output) == (1, True)
    assert project.run_stoker("true").status == 0


def test_fail_on_fails_the_plugin_alone_if_it_never_attached(project):
    project.write("test_plain.py", "def test_plain(): pass")
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "-p", "stoker.plugin"]
    command.append("--stoker-fail-on=cache-leak")
    env = {"PYTHONPATH": str(ROOT / "python")}
    result = project.run(*command, env=env)
    assert (result.status, result.passed) == (1, {"test_plain"})
    assert "not fully checked for cache-leak" in result.output
    assert project.run(*command, "--collect-only", env=env).status == 0


@pytest.mark.parametrize(
    "locale", [{}, {"LC_ALL": "C"}, {"LC_CTYPE": "POSIX"}, {"LANG": "xx_XX.UTF-8"}], ids=str
)
@pytest.mark.parametrize("launcher", ["script", "wheel"])
def test_an_ascii_locale_keeps_non_ascii_arguments_and_paths(project, locale, launcher):
    project.directory = project.directory.rename(project.directory.with_name("größe"))
    unset = {name: "" for name in os.environ if name.startswith(("LC_", "LANG"))}
    module = re.search(r'stoker = "(.*):main"', (ROOT / "python/pyproject.toml").read_text())[1]
    stoker = {
        "script": [ROOT / "stoker"],
        "wheel": [sys.executable, "-c", f"from {module} import main; main()"],
    }[launcher]
    script = 'echo "$0" > argument.txt; env | grep -E "^(LC_|LANG)" > locale.txt; true'

    result = project.run(
        *stoker,
        *("run", "--report-dir=résumé", "--", "sh", "-c", script, "naïve 数据"),
        env=unset | locale | {"PYTHONPATH": str(ROOT / "python")},
    )

    assert result.status == 0
    assert (project.directory / "argument.txt").read_bytes() == "naïve 数据\n".encode()
    assert (project.directory / "résumé/report.json").exists()
    variables = (project.directory / "locale.txt").read_text().split()
    assert variables == [f"{name}={value}" for name, value in locale.items()]


def test_a_failed_command_is_triaged(project):
    log = "java.lang.UnsupportedClassVersionError: org/apache/spark/Main has been compiled by"
    assert project.run_stoker("sh", "-c", f"echo {log} >&2; exit 1").get_single_finding(
        "java-too-old"
    )
    assert project.run_stoker("sh", "-c", f"echo {log}").report["findings"] == []


def test_only_directories_with_an_unlocked_owner_file_are_deleted(project):
    for name in ("stoker-1-killed", "stoker-2-running", "stoker-3-unmarked"):
        (project.tmp / name / "data").mkdir(parents=True)
    (project.tmp / "stoker-1-killed/.stoker-owner").touch()
    (project.tmp / "stoker-1-killed/link").symlink_to(project.tmp / "stoker-3-unmarked")
    lock_script = (
        "import fcntl, sys; f = open(sys.argv[1], 'w'); fcntl.lockf(f, 2); print(); input()"
    )
    lock_file = project.tmp / "stoker-2-running/.stoker-owner"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", lock_script, lock_file], **pipes) as owner:
        owner.stdout.readline()
        project.run_stoker("true")
        owner.communicate(b"\n")
    remaining = sorted(str(path.relative_to(project.tmp)) for path in project.tmp.glob("*/data"))
    assert remaining == ["stoker-2-running/data", "stoker-3-unmarked/data"]
    assert not (project.tmp / "stoker-1-killed").exists()


@pytest.mark.spark_versions("newest")
def test_ctrl_c_leaves_no_jvm(new_project):
    project = new_project()
    process = start_blocking_test(project)
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate()
    assert (process.returncode, "interrupted" in output, "jvm-died" in output) == (130, True, False)
    assert project.find_leaked_resources() == []
    processes = (
        p for p in psutil.process_iter(["cwd"]) if str(project.directory) in str(p.info["cwd"])
    )
    assert list(processes) == []


@pytest.mark.slow
def test_a_sigterm_to_pytest_is_an_interruption_and_no_crash(new_project):
    project = new_project()
    process = start_blocking_test(project)
    (pytest_process,) = psutil.Process(process.pid).children()
    pytest_process.terminate()
    output, _ = process.communicate()
    assert (process.returncode, "interrupted" in output, "jvm-died" in output) == (143, True, False)
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_the_next_run_deletes_the_files_of_a_killed_run(new_project):
    project = new_project()
    process = start_blocking_test(project)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert len(list(project.tmp.glob("stoker-*"))) == 2
    project.run_stoker("true")
    assert project.find_leaked_resources() == []


@pytest.mark.spark_versions("newest")
def test_the_plugin_alone_with_ini_settings(new_project):
    project = new_project()
    plugin = {"PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": "stoker.plugin"}
    project.write("test_plain.py", "def test_plain(): pass")
    no_java = {**plugin, "JAVA_HOME": "/nowhere"}
    assert "stoker" not in project.run(*project.build_pytest_command(), env=no_java).output

    project.write("pytest.ini", "[pytest]\nspark.stoker.failon = cache-leak")
    rejected = project.run(*project.build_pytest_command(), env=plugin)
    assert (rejected.status, "Did you mean spark.stoker.failOn?" in rejected.output) == (4, True)

    project.write("pytest.ini", "[pytest]\nspark.stoker.failOn = cache-leak")
    project.write("test_leak.py", LEAKING_TEST)
    result = project.run(*project.build_pytest_command("--strict-config"), env=plugin)
    assert (result.status, result.passed) == (1, {"test_plain", "test_leak"})
    assert "cache-leak at test_leak.py:6" in result.output


@pytest.mark.slow
def test_heap_checks_and_a_script_with_no_tests(new_project, spark):
    project = new_project()
    project.write(
        "job.py",
        """
from pyspark import SparkContext
from pyspark.sql import SparkSession

SparkContext._ensure_initialized()
builder = SparkSession.builder.master("local[1]").config("spark.driver.memory", "3g")
builder.config("spark.testing.memory", str(64 << 30)).getOrCreate()
""",
    )
    options = build_set_options(workers=9999, failOn="cache-leak")
    result = project.run_stoker(get_python_executable(spark), "job.py", options=options)
    assert result.status == 1
    assert "could not distinguish tests" in result.output and not result.report["complete"]
    assert "memory is 3 GB" in result.get_single_finding("driver-memory-ignored")["message"]
    assert "memory is 64 GB" in result.get_single_finding("testing-memory")["message"]
    assert "9999 heaps of 1 GB" in result.get_single_finding("heap-exceeds-container")["message"]


@pytest.mark.parametrize(
    ("script", "expected_cause"),
    [
        ("true", "the command ran no test, and did not start Spark."),
        ("exit 3", "the command exited with status 3 before any test ran."),
        ("echo '[INFO] Tests are skipped.'", "Maven skipped the tests."),
        ("echo '> Task :app:test UP-TO-DATE'", "Gradle skipped the test task as up to date."),
        ("echo Running Spark version 4", "the tests ran in a process that did not inherit"),
        (f"'{sys.executable}' -m unittest -q", "1 test ran without starting a Spark context."),
    ],
)
def test_a_run_that_never_attached_names_its_cause(project, script, expected_cause):
    project.write("test_a.py", "import unittest\nclass A(unittest.TestCase):\n def test(_): pass")
    assert f"never attached: {expected_cause}" in project.run_stoker("sh", "-c", script).output


@pytest.mark.parametrize(
    ("option", "executable"),
    [("--keep-warm", "spark-submit"), ("--set=spark.stoker.maxRestarts=1", "./gradlew")],
)
def test_an_option_for_another_runner_is_an_error(project, option, executable):
    result = project.run_stoker(executable, options=[option])
    assert (result.status, f"does not apply to {executable}" in result.output) == (2, True)


def test_a_unittest_result_can_be_called_with_keywords(project):
    project.write(
        "run.py",
        """
import unittest

class Result(unittest.TestResult):
    def addSkip(self, test, reason):
        super().addSkip(reason=reason, test=test)

class Case(unittest.TestCase):
    def runTest(self):
        self.skipTest("Not applicable.")

print("skipped:", len(unittest.TestSuite([Case()]).run(result=Result()).skipped))
""",
    )
    result = project.run_stoker(sys.executable, "run.py")
    assert (result.status, "skipped: 1" in result.output) == (0, True)
    assert [test["outcome"] for test in result.report["tests"]] == ["skipped"]
