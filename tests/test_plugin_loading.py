"""`stoker run` loads the pytest plugin whatever the command does to PYTHONPATH."""

import sys

import pytest
from harness import Project, get_python_executable

PYTEST_INI = """\
[pytest]
testpaths = checks
pythonpath = lib
addopts = -p from_ini_path
"""
CONFTEST = """
def pytest_addoption(parser):
    parser.addoption("--from-conftest", action="store_true")
"""
TESTS = """
def test_imports():
    import from_ini_path, from_variable

def test_rootdir(pytestconfig):
    assert pytestconfig.inipath == pytestconfig.invocation_params.dir / "pytest.ini"

def test_attached(pytestconfig):
    assert hasattr(pytestconfig.option, "stoker_set")
"""
UNAFFECTED_TESTS = {"test_imports", "test_rootdir"}
LEAK = """
from pyspark.sql import SparkSession

def test_leak():
    SparkSession.builder.master("local[1]").getOrCreate().range(1).cache()

def test_fails():
    assert False
"""


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path, None)
    project.write("pytest.ini", PYTEST_INI)
    project.write("lib/from_ini_path.py", "")
    project.write("src/from_variable.py", "")
    project.write("checks/conftest.py", CONFTEST)
    project.write("checks/test_a.py", TESTS)
    project.write("test_outside_testpaths.py", "def test_outside_testpaths(): pass")
    return project


def run_in_shell(project, variables, arguments):
    command = f"{variables} '{sys.executable}' -m pytest --junitxml=junit.xml {arguments}"
    return project.run_stoker("sh", "-c", command)


@pytest.mark.parametrize(
    ("variables", "arguments"),
    [
        ("PYTHONPATH=src:$PYTHONPATH", "--from-conftest"),
        ("PYTHONPATH=src:$PYTHONPATH", "--noconftest"),
        ("PYTHONPATH=src:$PYTHONPATH PYTEST_ADDOPTS=-q", ""),
        ("PYTHONPATH=src:$PYTHONPATH PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", ""),
        ("PYTHONPATH=src", "--from-conftest --stoker-set spark.stoker.isolation=full"),
        ("PYTHONPATH=src", "--import-mode=importlib checks/test_a.py"),
        ("PYTHONPATH=src", "-n 1"),
    ],
)
def test_the_plugin_is_loaded(project, variables, arguments):
    result = run_in_shell(project, variables, arguments)
    assert (result.status, result.passed) == (0, UNAFFECTED_TESTS | {"test_attached"})


@pytest.mark.parametrize(
    ("variables", "arguments"),
    [
        ("PYTHONPATH=src", "--noconftest"),
        ("PYTHONPATH=src", "--noconftest checks"),
        ("PYTHONPATH=src", "-p no:stoker.plugin"),
        ("PYTHONPATH=src:$PYTHONPATH", "-p no:stoker.plugin"),
        ("PYTHONPATH=src PYTEST_ADDOPTS=-q", ""),
    ],
)
def test_pytest_works_where_the_plugin_cannot_load(project, variables, arguments):
    result = run_in_shell(project, variables, arguments)
    assert (result.passed, result.failed) == (UNAFFECTED_TESTS, {"test_attached"})


@pytest.mark.slow
def test_spark_tests_are_tracked_with_pythonpath_replaced(new_project, spark):
    project = new_project()
    project.write("test_leak.py", LEAK)

    result = project.run_stoker(
        "sh", "-c", f"PYTHONPATH=src '{get_python_executable(spark)}' -m pytest"
    )

    assert result.get_single_finding("cache-leak")["test"] == "test_leak.py::test_leak"
    assert result.report["complete"]
    assert "docs/differences.md" in result.output and "stoker compare" in result.output
