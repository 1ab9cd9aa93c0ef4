"""unittest, tox, nox, a plain script and spark-submit, each unedited."""

from pathlib import Path

import pytest
from harness import assert_out_of_memory, get_python_executable

pytestmark = pytest.mark.slow

SUITE = "tests/suites/python_runners"


@pytest.fixture
def python(spark):
    return get_python_executable(spark)


def get_outcomes(result):
    return [(test["name"].rpartition(".")[2], test["outcome"]) for test in result.report["tests"]]


def assert_starving_suite_is_cured(result):
    assert (result.status, result.report["complete"], result.report["notes"]) == (0, True, [])
    leak = result.get_single_finding("cache-leak")
    assert (leak["count"], leak["test"].endswith("test_daily_events")) == (8, True)
    assert ".persist()" in result.get_source_line(leak)


def test_unittest(new_project, python):
    project = new_project(SUITE)
    result = project.run_stoker(python, "-m", "unittest")
    assert_starving_suite_is_cured(result)
    assert get_outcomes(result) == [
        ("test_sum", "passed"),
        ("test_daily_events", "passed"),
        ("test_price_lookup", "passed"),
        ("test_skipped", "skipped"),
    ]
    assert project.find_leaked_resources() == []
    assert_out_of_memory(project.run(python, "-m", "unittest"))


def test_unittest_survives_a_crash_and_has_class_scopes(new_project, python):
    result = new_project(SUITE).run_stoker(python, "-m", "unittest", "crashing")
    assert dict(get_outcomes(result)) == {
        "test_a_halts_the_jvm": "failed",
        "test_b_counts": "passed",
        "test_fails_in_a_subtest": "failed",
    }
    assert result.get_single_finding("jvm-died")["test"] == "crashing.Crashing.test_a_halts_the_jvm"
    assert result.get_single_finding("cache-leak")["test"] == "crashing.Leaking"


@pytest.mark.parametrize(("tool", "runner"), [("tox", "pytest"), ("nox", "unittest")])
def test_a_tool_that_starts_the_runner(new_project, python, tool, runner):
    command = [get_python_executable("runners"), "-m", tool, "--", python, "-m", runner]
    assert_starving_suite_is_cured(new_project(SUITE).run_stoker(*command))


@pytest.mark.parametrize("launcher", ["python", "spark-submit"])
def test_a_job_gets_the_guards_and_keeps_its_output(new_project, python, launcher):
    project = new_project(SUITE)
    directory = Path(python).parent
    (spark_home,) = directory.parent.glob("lib/*/site-packages/pyspark")
    env = {"PYSPARK_PYTHON": python, "SPARK_HOME": str(spark_home)}
    command = [
        directory / launcher,
        *(["--driver-memory", "1g"] if launcher != "python" else []),
        "job.py",
    ]
    result = project.run_stoker(*command, env=env)

    assert result.status == 0
    for line in ("on standard output", "on standard error", f"total {3_000_000 * 128}"):
        assert line in result.output
    assert ("INFO SparkContext" in result.output) == (launcher == "spark-submit")
    assert ".first()" in result.get_source_line(result.get_single_finding("broadcast-demoted"))
    assert "Spark ran outside any test of pytest or unittest" in result.output
    assert_out_of_memory(project.run(*command, env=env))


def test_the_users_own_sitecustomize_still_runs(new_project, python):
    project = new_project()
    project.write("site/sitecustomize.py", "print('customized')")
    command = f'PYTHONPATH=$PYTHONPATH:site "{python}" -c "import sitecustomize"'
    assert project.run_stoker("sh", "-c", command).output.count("customized") == 1


def test_a_replaced_pythonpath_is_named_as_the_cause(new_project, python):
    command = ["env", "PYTHONPATH=.", python, "-c", "import shop; shop.get_session()"]
    assert "Keep the inherited PYTHONPATH" in new_project(SUITE).run_stoker(*command).output
