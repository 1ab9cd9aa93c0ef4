"""A crash of the JVM fails only the test that caused it."""

import pytest
from harness import build_set_options

SUITE = "tests/suites/crashes"
LOST_STATE_TESTS = {
    "test_lost_column",
    "test_lost_dataframe_with_the_error_caught",
    "test_lost_view",
}
FAILURES_AFTER_KILL = {
    "test_is_killed_during_a_query",
    "test_fails_for_an_unrelated_reason",
    *LOST_STATE_TESTS,
}
FAULT_TESTS = {
    f"test_fault_{name}" for name in ("driver_heap", "task_heap", "in_a_fixture", "native_crash")
}


def assert_kill_is_reported(result):
    (kill,) = (crash for crash in result.get_findings("jvm-died") if "killed" in crash["test"])
    assert "status 137" in kill["message"]
    assert {test.partition("::")[2] for test in kill["collateral"]} == LOST_STATE_TESTS
    assert "JVM that died in" in result.cases["test_lost_column"].find("failure").get("message")
    assert result.cases["test_is_killed_during_a_query"].find("error") is None


def assert_faults_are_reported(result):
    causes = {crash["test"].split("::")[1]: crash for crash in result.get_findings("jvm-died")}
    assert "heap ran out" in causes["test_fault_task_heap"]["message"]
    assert "status 3" in causes["test_fault_in_a_fixture"]["message"]
    assert "native code" in causes["test_fault_native_crash"]["message"]

    heap_finding = result.get_single_finding("heap-space")
    assert heap_finding["test"].endswith("test_fault_driver_heap")
    lines = (result.directory / "test_faults.py").read_text().splitlines()
    for finding in (heap_finding, causes["test_fault_task_heap"]):
        evidence = "\n".join(line["text"] for line in finding["evidence"])
        for comment in ("# leaks", "# stays cached"):
            (line,) = (n for n, text in enumerate(lines, 1) if text.endswith(comment))
            assert f"at test_faults.py:{line}" in evidence
        assert "Heap after test_faults.py::test_leaks" in evidence
        assert "Plan text" in evidence and "broadcasts" in evidence


@pytest.mark.slow
@pytest.mark.spark_versions("all")
def test_held_objects_after_a_kill(new_project):
    project = new_project(SUITE)
    result = project.run_pytest("test_held_objects.py")
    assert result.failed == FAILURES_AFTER_KILL
    assert_kill_is_reported(result)
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_three_crashes_in_one_run(new_project):
    project = new_project(SUITE)
    result = project.run_pytest("test_faults.py")
    assert result.failed == FAULT_TESTS
    assert_faults_are_reported(result)
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_crashes_under_two_xdist_workers(new_project):
    project = new_project(SUITE)
    result = project.run_pytest("-n2", "--dist=loadfile", "test_held_objects.py", "test_faults.py")
    assert result.failed == FAILURES_AFTER_KILL | FAULT_TESTS
    assert_kill_is_reported(result)
    assert_faults_are_reported(result)
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_restarts_are_bounded(new_project):
    project = new_project(SUITE)
    result = project.run_pytest(
        "test_faults.py", "-k", "fixture or native", options=build_set_options(maxRestarts=1)
    )
    assert result.passed == {"test_after_fixture"}
    assert len(result.report["jvms"]) == 2
    assert "maxRestarts" in result.report["notes"][0]


@pytest.mark.slow
def test_a_gc_thrashing_jvm_is_replaced(new_project):
    result = new_project(SUITE).run_pytest(
        "test_gc_thrashing.py", options=build_set_options(wedgeSeconds=3)
    )
    assert result.failed == {"test_gc_thrashing"}
    assert result.passed == {"test_paused_as_in_a_debugger", "test_after_gc_thrashing"}
    assert (
        "nearly all of its time in garbage collection"
        in result.get_single_finding("jvm-died")["message"]
    )
