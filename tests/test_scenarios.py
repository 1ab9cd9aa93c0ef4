"""The five scenarios: what each does under Stoker, and that it needs Stoker to."""

import pytest
from harness import build_set_options

SCENARIOS = "tests/suites/scenarios"


@pytest.mark.spark_versions("newest_by_default")
def test_leaked_caches_and_same_answers(new_project):
    project = new_project(SCENARIOS)
    result = project.run_pytest("test_leaked_caches.py", "test_same_answers.py")
    assert (result.status, len(result.passed)) == (0, 29)
    leak = result.report["findings"][0]
    assert (leak["kind"], leak["count"]) == ("cache-leak", 8)
    assert result.get_source_line(leak) == "events = events.persist()"
    assert leak["test"].startswith("test_leaked_caches.py::test_daily_events[")
    assert 60 << 20 < leak["bytes"] / 8 < 80 << 20
    assert result.get_findings("broadcast-demoted") == []
    assert (result.report["complete"], result.report["notes"]) == (True, [])
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_leaked_caches_exhaust_the_heap_with_the_guards_off(new_project):
    off = build_set_options(offloadLeaks="false", broadcastGuard="false", containCrashes="false")
    result = new_project(SCENARIOS).run_pytest("test_leaked_caches.py", options=off)
    assert "test_price_lookup" in result.failed


@pytest.mark.slow
def test_broadcast_loops_and_dead_jvm(new_project):
    project = new_project(SCENARIOS)
    result = project.run_pytest(
        "test_oversized_broadcast.py", "test_cache_loops.py", "test_dead_jvm.py"
    )
    assert (result.status, result.failed, len(result.passed)) == (1, {"test_kills_the_jvm"}, 15)
    crash = result.get_single_finding("jvm-died")
    assert (crash["test"], crash["collateral"]) == ("test_dead_jvm.py::test_kills_the_jvm", [])
    assert "status 137" in result.cases["test_kills_the_jvm"].find("failure").text
    assert (
        result.get_single_finding("broadcast-demoted")["location"]["file"]
        == "test_oversized_broadcast.py"
    )
    loops = [result.get_source_line(loop) for loop in result.get_findings("plan-explosion")]
    assert len(loops) == 2 and all(".cache()" in line for line in loops)
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_dead_jvm_fails_the_rest_with_the_guard_off(new_project):
    result = new_project(SCENARIOS).run_pytest(
        "test_dead_jvm.py", options=build_set_options(containCrashes="false")
    )
    assert len(result.failed) == 12
