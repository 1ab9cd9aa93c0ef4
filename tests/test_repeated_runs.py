"""Several calls of pytest.main() in one process, which share one JVM."""

import json

import pytest
from harness import ROOT, get_python_executable

SUITE = "tests/suites/repeated_runs"
PLUGIN_ONLY = {"PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": "stoker.plugin"}
EXPECTED_LEAKS = {
    "test_first": {"test_first_leak", "test_starts_a_nested_run"},
    "test_second": {"test_leak_in_the_running_context"},
    "test_third": {"test_leak_in_a_new_context"},
}


def build_command(spark):
    return [
        get_python_executable(spark),
        "run_pytest.py",
        *(f"{name}.py" for name in EXPECTED_LEAKS),
    ]


def get_leaking_tests(report):
    leaks = (finding for finding in report["findings"] if finding["kind"] == "cache-leak")
    return {leak["test"].partition("::")[2] for leak in leaks}


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_each_run_gets_its_own_report(new_project, spark):
    project = new_project(SUITE)
    result = project.run(*build_command(spark), env=PLUGIN_ONLY)
    assert result.status == 0 and "sum after the last run: 3" in result.output

    reports = {
        name: json.loads((project.directory / "reports" / name / "report.json").read_text())
        for name in EXPECTED_LEAKS
    }
    assert {name: get_leaking_tests(report) for name, report in reports.items()} == EXPECTED_LEAKS
    for name, report in reports.items():
        assert report["complete"]
        assert {test["name"].partition("::")[0] for test in report["tests"]} == {f"{name}.py"}
    assert len({jvm["id"] for report in reports.values() for jvm in report["jvms"]}) == 1
    assert project.find_leaked_resources(timeout=20) == []


@pytest.mark.slow
def test_stoker_run_reports_every_run(new_project, spark):
    project = new_project(SUITE)
    result = project.run_stoker(*build_command(spark), options=["--report-dir=.stoker/report"])
    assert result.status == 0 and result.report["complete"]
    assert get_leaking_tests(result.report) == set().union(*EXPECTED_LEAKS.values())
    assert project.find_leaked_resources() == []
