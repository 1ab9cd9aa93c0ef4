"""`stoker compare` and `--like-production`."""

import re
import shutil
import sys

import pytest
from harness import ROOT, STOKER, Project, build_set_options, get_python_executable

TESTS_WITHOUT_SPARK = """
import os, sys, pytest

def test_same():
    pass

def test_fails_on_both():
    assert False

def test_sees_stoker(request):
    assert not request.config.pluginmanager.hasplugin("stoker.plugin")

def test_skipped_on_stock():
    if "STOKER_RUN" not in os.environ:
        pytest.skip()
"""

COLUMN_TESTS = """
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").getOrCreate()

def test_one_column():
    assert spark.range(1).toDF("a").columns == ["a"]

def test_two_columns():
    assert spark.range(1).selectExpr("1 a", "2 b").columns == ["a", "b"]
"""

LIKE_PRODUCTION_TEST = """
from pyspark.sql import SparkSession

def test_switches():
    spark = SparkSession.builder.master("local[1]").getOrCreate()
    lineage = spark.createDataFrame([(1,)])._jdf.queryExecution().toRdd().toDebugString()
    assert "PythonRDD[" in lineage
    assert spark._jvm.java.lang.Runtime.getRuntime().maxMemory() <= 1 << 30
    assert spark._jsc.sc().ui().isEmpty()
    spark.range(9).cache().count()
"""


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path, None)
    project.write("test_plain.py", TESTS_WITHOUT_SPARK)
    return project


def run_compare(project, *args, options=(), env=None):
    command = [sys.executable, "-m", "pytest", *args]
    return project.run(*STOKER, "compare", *options, "--", *command, env=env)


def test_a_failure_on_both_sides_is_no_difference(project):
    # As when pip has installed the plugin.
    project.write("site/spark_stoker-1.dist-info/METADATA", "Name: spark-stoker\nVersion: 1\n")
    entry = "[pytest11]\nstoker.plugin = stoker.plugin\n"
    project.write("site/spark_stoker-1.dist-info/entry_points.txt", entry)
    project.write("old.xml", '<testsuite><testcase classname="a" name="old"/></testsuite>')
    env = {"PYTHONPATH": f"{project.directory / 'site'}:{ROOT / 'python'}"}
    result = run_compare(project, "-k", "same or both", "--junitxml=out/own.xml", env=env)
    assert (result.status, result.output.count("1 failed, 1 passed\n")) == (0, 2)
    assert re.search(r"Stoker (saved|cost) .* s.\nEvery test has the same outcome.", result.output)
    log_directory = project.directory / ".stoker/compare"
    assert "stoker-1" in (log_directory / "stoker.log").read_text()
    assert "stoker-1" not in (log_directory / "stock.log").read_text()
    assert project.find_leaked_resources() == []


def test_a_difference_that_no_switch_causes_is_not_attributed_to_one(project):
    result = run_compare(project)
    assert result.status == 1
    assert "test_plain.py::test_sees_stoker: stoker failed, stock passed\n" in result.output
    assert "test_plain.py::test_skipped_on_stock: stoker passed, stock skipped\n" in result.output
    assert result.output.count("It also differs with every switch disabled.") == 2
    assert not re.search("Stoker (saved|cost)", result.output)


def test_git_ignores_the_output_but_not_a_baseline(project):
    project.run("git", "init", "--quiet")
    project.write(".stoker/baseline.json", "{}")
    run_compare(project, "-k", "test_same")
    assert (project.directory / ".stoker/report/report.json").exists()
    status = project.run("git", "status", "--porcelain", "--untracked-files", ".stoker")
    assert status.output == "?? .stoker/baseline.json\n"


def test_a_flaky_test_is_not_attributed_to_a_switch(project):
    first_run_fails = "def test_flaky():\n    assert os.path.exists('ran') or os.mkdir('ran')\n"
    project.write("test_flaky.py", "import os\n" + first_run_fails)
    assert "so it may be flaky" in run_compare(project, "test_flaky.py").output


def test_a_command_that_runs_no_test_is_rejected(project):
    result = project.run(*STOKER, "compare", "--", "true")
    assert (result.status, "wrote no JUnit XML" in result.output) == (2, True)


@pytest.mark.slow
def test_an_injected_fast_path_bug_is_attributed_to_its_switch(new_project, spark):
    project = new_project()
    project.write("test_columns.py", COLUMN_TESTS)
    faulty = shutil.copytree(ROOT / "python/stoker", project.tmp / "faulty/stoker")
    path = faulty / "_fast_paths/py4j_lists.py"
    path.write_text(
        path.read_text().replace("CREATE_LIST, *items", "CREATE_LIST, *reversed(items)")
    )
    stoker = [*STOKER[:-1], faulty / "jars/stoker-cli.jar"]
    result = project.run(*stoker, "compare", "--", get_python_executable(spark), "-m", "pytest")
    assert (result.status, "Tests that differ: 1." in result.output) == (1, True)
    assert "test_columns.py::test_two_columns: stoker failed, stock passed\n" in result.output
    assert "It has stock's outcome with --set spark.stoker.fast.py4jLists=false\n" in result.output


@pytest.mark.slow
def test_like_production_keeps_reports_and_explicit_settings(new_project):
    project = new_project()
    project.write("test_switches.py", LIKE_PRODUCTION_TEST)
    result = project.run_pytest(
        options=["--like-production", *build_set_options(fast__quiet="true")]
    )
    assert result.passed == {"test_switches"}
    assert (result.status, result.get_single_finding("cache-leak")["location"]["line"]) == (0, 10)
