"""This suite has no assertions. It writes observations.json, for a comparison of two runs."""

import json
import os
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

OBSERVATIONS = {"results": {}, "costs": {}}


@pytest.fixture
def spark():
    return (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.memory", "1g")
        # As in a JVM's own sessions. PySpark turns it off.
        .config("spark.sql.artifact.isolation.enabled", "true")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.extraClassPath", os.path.abspath("classes"))
        .getOrCreate()
    )


@pytest.fixture
def results(request):
    """Values that must be equal with and without Stoker."""
    return OBSERVATIONS["results"].setdefault(request.node.name.removeprefix("test_"), {})


@pytest.fixture
def costs():
    """Measurements that show whether a fast path was active."""
    return OBSERVATIONS["costs"]


def pytest_sessionfinish():
    Path("observations.json").write_text(json.dumps(OBSERVATIONS, default=repr))
