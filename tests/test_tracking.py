"""Ownership of caches and other state, in a suite with the patterns of real ones."""

import re

import pytest
from harness import ROOT, build_set_options

HABITS = "tests/suites/habits"
USERS_OPTIONS = {
    "JAVA_TOOL_OPTIONS": "-Dusers.option=kept",
    "PYSPARK_SUBMIT_ARGS": "--conf spark.sql.ui.retainedExecutions=7 pyspark-shell",
    "SPARK_LOCAL_IP": "",
}


@pytest.fixture(scope="module")
def habits(new_project):
    return new_project(HABITS).run_pytest(
        options=build_set_options(boundHistory="true"), env=USERS_OPTIONS
    )


def test_outcomes_are_the_suites_own(habits):
    assert habits.failed == {
        "test_fails_on_the_stopped_session",
        "test_fails_for_an_unrelated_reason",
    }
    assert habits.status == 1
    assert habits.report["notes"] == []


def test_each_leak_has_its_line_and_owner(habits):
    expected_leak_count = sum(
        file.read_text().count("# leaks in") for file in (ROOT / HABITS).glob("*.py")
    )
    leaks = habits.get_findings("cache-leak")
    assert len(leaks) == expected_leak_count
    for leak in leaks:
        assert re.search("# leaks in (.*)", habits.get_source_line(leak))[1] in leak["test"]
    assert [leak["count"] for leak in leaks if "test_dataframe" in leak["test"]] == [3]
    assert leaks[0]["bytes"] > 64 << 20


def test_other_state_is_reported(habits):
    leftovers = {
        finding["message"].split(" was ")[0] for finding in habits.get_findings("leftover-state")
    }
    assert leftovers == {
        "Temp view by_sql",
        "Temp view by_catalog",
        "Setting spark.sql.shuffle.partitions",
        "Table default.stays",
    }


def test_the_test_that_stopped_the_session_is_named(habits):
    stop = habits.get_single_finding("stopped-context")
    assert stop["test"].endswith("::test_stops_the_shared_session")
    assert habits.get_source_line(stop).endswith("# stops")
    assert stop["collateral"] == ["test_3_restarts.py::test_fails_on_the_stopped_session"]


def test_header_shows_heap_and_changed_settings(habits):
    (jvm,) = habits.report["jvms"]
    assert jvm["heapLimit"] >= 1 << 30 and jvm["heapReason"].split()[0] in habits.output
    assert jvm["changedSettings"]["spark.ui.enabled"] == "on request"
    assert "spark.sql.ui.retainedExecutions" not in jvm["changedSettings"]


@pytest.mark.slow
@pytest.mark.spark_versions("all")
def test_full_isolation(new_project):
    result = new_project("tests/suites/isolation").run_pytest(
        options=build_set_options(isolation="full", ownFolders="true")
    )
    assert (result.status, len(result.passed), result.report["notes"]) == (0, 9, [])
    retained = {
        finding["message"].split(" was ")[0] for finding in result.get_findings("leftover-state")
    }
    assert retained == {"Database elsewhere", "Table elsewhere.managed"}


@pytest.mark.slow
def test_full_isolation_with_a_hive_metastore_of_its_own(new_project):
    project = new_project("tests/suites/isolation")
    result = project.run_pytest(
        options=build_set_options(isolation="full", ownFolders="true"), env={"WITH_HIVE": "1"}
    )
    assert (result.status, result.report["notes"]) == (0, [])
    assert not {"metastore_db", "derby.log"} & {file.name for file in project.directory.iterdir()}


@pytest.mark.slow
def test_nothing_is_dropped_from_the_users_warehouse(new_project):
    project = new_project("tests/suites/isolation")
    result = project.run_pytest(
        "-k", "every_kind or none_of_it", options=build_set_options(isolation="full")
    )
    assert result.failed == {"test_finds_none_of_it"}
    # Spark turns the space in the default warehouse's path into %20.
    assert list(project.directory.parent.glob("*/spark-warehouse/shop.db/orders/*.parquet"))
    assert any(
        "Table shop.orders" in leftover["message"]
        for leftover in result.get_findings("leftover-state")
    )


@pytest.mark.slow
def test_the_pandas_apis_own_caches_and_restored_options_are_not_reported(new_project):
    result = new_project("tests/suites/pandas_api").run_pytest()
    assert result.status == 0
    assert result.get_single_finding("cache-leak")["test"].endswith("test_leaked_cache")
    assert result.get_single_finding("leftover-state")["test"].endswith("test_leaked_option")
