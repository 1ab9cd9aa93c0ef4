"""Spark Connect: a local server gets scopes and guards, and a remote one is left as it is."""

import socket

import pytest
from harness import (
    assert_out_of_memory,
    build_set_options,
    get_connect_environment,
    get_python_executable,
)

pytestmark = pytest.mark.slow

OWN_SESSION = ("tests/suites/scenarios", "tests/suites/connect/own")
FIXTURE = "tests/suites/connect/fixture"
FIXTURE_TEST_COUNT = 6
SERVER = """
import pathlib, sys, time
from pyspark.sql import SparkSession

builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
builder.config("spark.plugins", "org.apache.spark.sql.connect.SparkConnectPlugin")
builder.config("spark.connect.grpc.binding.address", "127.0.0.1")
spark = builder.config("spark.connect.grpc.binding.port", sys.argv[1]).getOrCreate()
print("ready", flush=True)
while not pathlib.Path("stop").exists():
    time.sleep(0.1)
print("is cached:", spark.range(6).storageLevel.useMemory)
"""


def test_a_starving_suite_passes_and_its_leak_is_located(new_project):
    project = new_project(*OWN_SESSION)
    result = project.run_pytest("test_leaked_caches.py", env=get_connect_environment())
    assert (result.status, len(result.passed), result.report["complete"]) == (0, 20, True)
    leak = result.get_single_finding("cache-leak")
    assert (leak["count"], result.get_source_line(leak)) == (8, "events = events.persist()")
    assert leak["test"].startswith("test_leaked_caches.py::test_daily_events[")
    assert project.find_leaked_resources() == []


def test_the_starving_suite_fails_on_stock(new_project):
    # If the server dies, the client retries for ten minutes, so only the first failure is awaited.
    project = new_project(*OWN_SESSION)
    assert_out_of_memory(
        project.run_stock_pytest("-x", "test_leaked_caches.py", env=get_connect_environment())
    )


@pytest.mark.parametrize("env", [{"SELECTION": "api-mode"}, {"SPARK_REMOTE": "local[2]"}], ids=str)
def test_a_crash_fails_one_test(new_project, env):
    project = new_project(*OWN_SESSION)
    result = project.run_pytest("test_recovery.py", env=get_connect_environment() | env)
    assert (result.failed, result.passed) == ({"test_kills_the_jvm"}, {"test_before", "test_after"})
    assert result.get_single_finding("jvm-died")["test"] == "test_recovery.py::test_kills_the_jvm"
    assert ".cache()" in result.get_source_line(result.get_single_finding("cache-leak"))
    assert project.find_leaked_resources() == []


def test_each_xdist_worker_gets_its_own_port(new_project):
    project = new_project(*OWN_SESSION)
    arguments = ("-n", "2", "test_small.py")
    result = project.run_pytest(*arguments, env=get_connect_environment())
    assert (result.status, len(result.passed), len(result.report["jvms"])) == (0, 4, 2)
    assert "Port 15002 was in use" in result.output
    disabled = project.run_pytest(
        *arguments, options=build_set_options(enabled="false"), env=get_connect_environment()
    )
    assert (disabled.status, "Failed to bind" in disabled.output) == (1, True)


def test_the_fixture_and_assertions_on_a_local_server(new_project):
    project = new_project(FIXTURE)
    result = project.run_pytest(env=get_connect_environment() | {"SPARK_REMOTE": "local[2]"})
    assert (result.status, len(result.passed)) == (0, FIXTURE_TEST_COUNT)
    assert [finding["kind"] for finding in result.report["findings"]] == [
        "cache-leak",
        "time-zone-mismatch",
    ]


def test_the_fixture_and_assertions_on_a_server_that_the_run_did_not_start(new_project, spark):
    server_project, project = new_project(), new_project(FIXTURE)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with server_project.start(get_python_executable(spark), "-c", SERVER, str(port)) as server:
        try:
            assert "ready\n" in iter(server.stdout.readline, "")
            result = project.run_pytest(
                env=get_connect_environment() | {"SPARK_REMOTE": f"sc://127.0.0.1:{port}"}
            )
        finally:
            server_project.write("stop", "")
        assert "is cached: True" in server.stdout.read()
    assert (result.status, len(result.passed)) == (0, FIXTURE_TEST_COUNT)
    assert "used a Spark Connect server that they did not start" in result.output
    assert project.find_leaked_resources(timeout=10) == []
