"""Random programs give stock Spark's results with each guard's trigger forced low."""

import json
import os

import pytest
from harness import build_set_options

pytestmark = [pytest.mark.slow, pytest.mark.spark_versions("oldest_and_newest")]
ENVIRONMENT = {"SEEDS": os.environ.get("STOKER_TEST_SEEDS", "0 5")}

# An analyzed cut hides the plan below it. By default it is applied only where stock Spark fails.
PROBES_BEHIND_A_CUT = {"drop", "self-join", "joined column", "file name", "layout"}


@pytest.fixture(scope="module")
def project(new_project):
    return new_project("tests/suites/differential")


@pytest.fixture(scope="module")
def expected(project):
    c1_only_env = {"JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1"}
    observations, _ = read_observations(project.run_stock_pytest(env=ENVIRONMENT | c1_only_env))
    assert any("error" in observation for observation in observations)
    return observations


def read_observations(result):
    assert (result.status, result.failed) == (0, set())
    observations = json.loads((result.directory / "observations.json").read_text())
    cut_count = sum(observation.pop("isCut", False) for observation in observations)
    return observations, cut_count


def sort_rows(observations):
    return [
        observation | {"rows": sorted(observation.get("rows", []), key=str)}
        for observation in observations
        if observation["probe"] not in PROBES_BEHIND_A_CUT
    ]


def test_scan_cuts_and_spills_change_nothing(project, expected):
    result = project.run_pytest(options=build_set_options(planGuard__threshold=0), env=ENVIRONMENT)
    actual, cut_count = read_observations(result)

    assert actual == expected
    assert cut_count > len(expected) / 3
    assert result.report["notes"] == []


def test_analyzed_cuts_and_demoted_broadcasts_keep_the_rows(project, expected):
    options = build_set_options(
        planGuard__threshold=0, planGuard__analyzedThreshold=0, broadcastLimit=1
    )
    result = project.run_pytest(options=options, env=ENVIRONMENT)
    actual, cut_count = read_observations(result)

    assert sort_rows(actual) == sort_rows(expected)
    assert cut_count > len(expected) / 3
    assert result.get_findings("broadcast-demoted")
