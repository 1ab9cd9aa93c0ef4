"""The pytest plugin, driven through `pytester`, in the cases that need no Spark."""

import os

import pytest
from harness import ROOT

pytest_plugins = ["pytester"]

READ_PROPERTIES = """
import os, pathlib

def read_properties():
    return pathlib.Path(os.environ["STOKER_RUN"], "plugin.properties").read_text().splitlines()
"""


@pytest.fixture
def run_pytest(pytester, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.setenv("PYTEST_PLUGINS", "stoker.plugin")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return pytester.runpytest_inprocess


def test_a_run_without_spark_needs_no_java_and_prints_no_summary(pytester, run_pytest, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", "/nowhere")
    pytester.makepyfile("import sys\ndef test_plain(): assert 'pyspark' not in sys.modules")
    result = run_pytest()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("stoker:*")


def test_the_environment_is_restored_after_a_run(pytester, run_pytest, monkeypatch):
    options = "-Dmine=1 -javaagent:/jars/stoker-agent.jar=/run"
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", options)
    pytester.makepyfile(
        "import os\ndef test_it(): assert os.getenv('JAVA_TOOL_OPTIONS')=='-Dmine=1'"
    )
    run_pytest().assert_outcomes(passed=1)
    assert (os.environ["JAVA_TOOL_OPTIONS"], os.getenv("STOKER_RUN")) == (options, None)


def test_options_override_the_ini_file(pytester, run_pytest):
    pytester.makeini("[pytest]\nspark.stoker.maxRestarts = 1\nspark.stoker.isolation = full")
    pytester.makepyfile(
        READ_PROPERTIES
        + """
def test_settings():
    assert {line for line in read_properties() if line.startswith("spark.")} == {
        "spark.stoker.maxRestarts=2", "spark.stoker.isolation=full", "spark.stoker.reportDir=out"
    }
"""
    )
    arguments = ["--stoker-set=spark.stoker.maxRestarts=2", "--stoker-report-dir=out"]
    run_pytest("--strict-config", *arguments).assert_outcomes(passed=1)


def test_a_rejected_setting_is_a_usage_error_and_the_next_run_works(pytester, run_pytest):
    pytester.makepyfile(
        READ_PROPERTIES + "def test_it(): assert 'tool=pytest' in read_properties()"
    )
    # Keeps the plugin's modules, and so its process state, from one run to the next.
    import stoker.plugin  # noqa: F401

    result = run_pytest("--stoker-set=spark.stoker.failon=cache-leak")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*spark.stoker.failOn*"])
    run_pytest().assert_outcomes(passed=1)


def test_an_unquoted_toml_key_is_a_usage_error(pytester, run_pytest):
    pytester.makepyprojecttoml('[tool.pytest.ini_options]\nspark.stoker.isolation = "full"')
    result = run_pytest()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*put the key in quotes*"])


def test_fail_on_gets_a_report_when_spark_never_started(pytester, run_pytest):
    pytester.makepyfile("def test_plain(): pass")
    run_pytest("--stoker-fail-on=cache-leak").stdout.fnmatch_lines(["*never attached*"])
    assert run_pytest("--stoker-fail-on=cache-leak", "--collect-only").ret == pytest.ExitCode.OK


def test_a_pytest_run_inside_a_test_keeps_the_outer_runs_settings(pytester, run_pytest):
    pytester.makepyfile(
        test_inner="def test_inner(): pass",
        test_outer=READ_PROPERTIES
        + """
import subprocess, sys, pytest

def test_outer():
    expected = read_properties()
    assert pytest.main(["test_inner.py", "--keep-warm"]) == 0
    subprocess.run([sys.executable, "-m", "pytest", "test_inner.py"], check=True)
    assert read_properties() == expected
""",
    )
    assert run_pytest("test_outer.py").ret == pytest.ExitCode.OK


@pytest.mark.parametrize(
    ("marker", "message"),
    [
        ("spark_settings({})", "spark_settings requires Stoker's own spark fixture."),
        ("spark_budget(jobs=1)", "spark_budget requires a local session from a fixture."),
    ],
)
def test_a_marker_without_a_session_fails_the_test(pytester, run_pytest, marker, message):
    pytester.makepyfile(f"import pytest\n@pytest.mark.{marker}\ndef test_marked(): pass")
    result = run_pytest("--strict-markers")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines([message])


def test_a_timeout_fails_only_the_blocked_test(pytester, run_pytest):
    pytester.makepyfile("import time\ndef test_blocked(): time.sleep(600)\ndef test_next(): pass")
    result = run_pytest("-v", "--stoker-set=spark.stoker.testTimeout=1")
    result.stdout.fnmatch_lines(
        ["*test_blocked FAILED*", "*test_next PASSED*", "*spark.stoker.testTimeout=1 seconds*"]
    )


def test_a_module_that_is_watched_keeps_its_loader(pytester, run_pytest):
    """The plugin watches for the import of pyspark, here a package that only has data."""
    pytester.mkpydir("pyspark").joinpath("data.txt").write_text("data")
    pytester.makepyfile(
        "import pkgutil\ndef test_it(): assert pkgutil.get_data('pyspark', 'data.txt') == b'data'"
    )
    run_pytest().assert_outcomes(passed=1)
