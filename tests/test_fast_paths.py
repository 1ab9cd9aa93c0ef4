"""Runs one suite on stock Spark and under Stoker, and compares its observations."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import build_set_options, get_python_executable

pytestmark = pytest.mark.spark_versions("newest_by_default")


def prepare_project(project):
    """Compiles the suite's Java, and puts commands on the path that log their use."""
    jars = next(Path(get_python_executable(project.spark)).parents[1].glob("lib/*/*/pyspark/jars"))
    marker = "scala.Serializable" if project.spark < "4" else "java.io.Serializable"
    project.write(
        "java/ScalaSerializable.java", f"interface ScalaSerializable extends {marker} {{}}"
    )
    sources = sorted((project.directory / "java").iterdir())
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-cp", f"{jars}/*"]
    subprocess.run([*javac, "-d", project.directory / "classes", *sources], check=True)
    (project.directory / "artifact").mkdir()
    shutil.move(project.directory / "classes/Twice.class", project.directory / "artifact")
    project.write("classes/META-INF/LICENSE", "Most jars have one too.")
    for name in ("chmod", "ls", "readlink", "rm"):
        log = f'echo {name} >> "{project.directory}/commands.log"'
        project.write(f"bin/{name}", f'#!/bin/sh\n{log}\nexec {shutil.which(name)} "$@"\n')
        (project.directory / "bin" / name).chmod(0o755)
    return project


def collect_observations(project, *args, seeds="8 18", stock=False, env=None, **settings):
    path = f"{project.directory / 'bin'}{os.pathsep}{os.environ['PATH']}"
    env = {"SEEDS": seeds, "PATH": path, "TZ": "America/St_Johns", **(env or {})}
    if stock:
        # C2 compilation only slows a run this short.
        c1_only_env = {"JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1"}
        result = project.run_stock_pytest(*args, env=env | c1_only_env)
    else:
        options = build_set_options(cacheDir=project.directory.parent / "cache", **settings)
        result = project.run_pytest(*args, options=options, env=env)
    assert result.status == 0, result.output
    observations = json.loads((project.directory / "observations.json").read_text())
    return observations | {"notes": [] if stock else result.report.get("notes", [])}


@pytest.fixture(scope="module")
def project(new_project):
    return prepare_project(new_project("tests/suites/fast_paths"))


@pytest.fixture(scope="module")
def stock(project):
    return collect_observations(project, stock=True)


@pytest.fixture(scope="module")
def fast(project):
    return collect_observations(project, fast__archive="false")


def assert_same_results(topic, stock, fast):
    assert fast["results"][topic] == stock["results"][topic]
    return stock["results"][topic]


def test_no_fast_path_is_disabled(fast):
    assert fast["notes"] == []


def test_random_queries_give_the_same_rows_order_partitions_jobs_and_errors(stock, fast):
    results = assert_same_results("random_queries", stock, fast).values()
    assert any(len({row[5] for row in rows}) > 2 for rows, jobs in results if jobs)


def test_small_shuffles_stay_in_memory_with_the_same_sizes(stock, fast):
    assert_same_results("shuffles", stock, fast)
    assert stock["costs"]["shuffle files after 30 rows"] > 0
    assert fast["costs"]["shuffle files after 5000 rows"] == 0
    assert fast["costs"]["shuffle files after 30000 rows"] == 2


def test_shuffles_go_to_files_once_their_memory_is_full(stock, fast):
    assert_same_results("shuffles_over_the_memory_limit", stock, fast)
    assert 0 < fast["costs"]["shuffle files of 16 tasks"] < 16


def test_a_context_deletes_its_directories_without_a_subprocess(stock, fast):
    assert assert_same_results("stop", stock, fast)["remaining"] == [False, ["retained"]]
    assert "rm" in stock["costs"]["commands to stop"]
    assert fast["costs"]["commands to stop"] == []


def test_a_new_context_gets_none_of_the_old_shuffles(stock, fast):
    assert len(assert_same_results("restart", stock, fast)["rows"]) == 7


def test_bad_closures_fail_every_time(stock, fast):
    results = assert_same_results("closures", stock, fast)
    assert results["runs"] == ["[1text, 2text]", "SparkException: Task not serializable"] * 2
    assert all("ReturnStatementInClosure" in text for text in results["returns"][::2])


def test_files_get_the_same_modes_without_a_subprocess(stock, fast):
    assert assert_same_results("files", stock, fast)["missing 640"][0] == "error"
    assert "chmod" in stock["costs"]["commands"]
    assert fast["costs"]["commands"] == []


def test_hadoop_confs_have_the_same_bytes_and_sources(stock, fast):
    assert assert_same_results("hadoop_confs", stock, fast)["1"][2][0] == ["välue", "a söurce"]


def test_a_session_still_finds_its_own_classes(stock, fast, spark):
    expected = {"twice 2": 4} if spark >= "4" else {}
    assert assert_same_results("session_classes", stock, fast) == expected


def test_code_is_compiled_once_for_all_sessions(stock, fast, spark):
    assert assert_same_results("code_cache", stock, fast)["the suite's own class"] == 5
    first, second = fast["costs"]["classes compiled"]
    assert 0 < first <= stock["costs"]["classes compiled"][0]
    assert second == 0
    assert spark < "4" or stock["costs"]["classes compiled"][1] > 0


def test_tasks_share_the_code_of_a_projection_but_not_its_state(stock, fast):
    results = assert_same_results("projections", stock, fast)
    assert "-0.0" in results["-0.0d"] and results["UTC"] != results["Asia/Tokyo"]
    assert stock["costs"]["sources for 12 tasks"] == 12
    assert fast["costs"]["sources for 12 tasks"] <= 2


def test_a_buffer_is_reused_only_after_its_bytes_are_copied_out(stock, fast):
    assert_same_results("buffers", stock, fast)
    assert [run["costs"]["buffers for 5 streams"] for run in (stock, fast)] == [5, 1]


def test_each_task_gets_its_own_copy_of_the_code(stock, fast):
    results = assert_same_results("task_code", stock, fast)
    assert results["state"] == results["proxy"] == "[1 1 int SECONDS, 2 1 int SECONDS]"
    assert results["unreadable"] == [
        "java.io.InvalidObjectException",
        "Deserialization is rejected.",
    ]
    assert "org.apache.spark" in stock["costs"]["streams that read the code"]
    assert "org.apache.spark" not in fast["costs"]["streams that read the code"]


def test_call_sites_name_the_same_line(stock, fast):
    assert all(
        "at Probes.java:" in site
        for site in assert_same_results("call_sites", stock, fast)["twice"]
    )


def test_the_compiler_skips_profiling(stock, fast):
    assert [run["costs"]["Tier3DelayOn"] for run in (stock, fast)] == ["5", "-1"]


def test_a_loop_is_optimized_only_after_what_it_calls_is_profiled(stock, fast):
    for run in (stock, fast):
        assert run["costs"]["calls until optimized"] > 2 * run["costs"]["calls until profiled"]


def test_plan_text_is_rendered_on_demand(stock, fast):
    assert all("Range" in text for text in assert_same_results("plan_text", stock, fast).values())
    assert stock["costs"]["plan was rendered"]
    assert not fast["costs"]["plan was rendered"]


def test_the_class_path_is_the_users(stock, fast):
    assert assert_same_results("class_path", stock, fast)["first"] == "file"


@pytest.mark.slow
@pytest.mark.spark_versions("newest")
def test_more_random_queries_with_the_fast_paths_on_and_off(project):
    selection = ("-k", "random_queries")
    off = collect_observations(project, *selection, seeds="100 160", enabled="false")
    on = collect_observations(project, *selection, seeds="100 160", fast__archive="false")
    assert any(
        rows[:1] == ["error"] for rows, _ in assert_same_results("random_queries", off, on).values()
    )


def test_long_chains_have_the_same_plans_and_errors(stock, fast):
    results = assert_same_results("long_chains", stock, fast)
    assert results["repeated observation"][0] == results["ambiguous file"][0] == "error"


def test_renames_have_the_same_constraints_in_the_same_order(stock, fast):
    results = assert_same_results("constraints_of_renames", stock, fast)
    assert all("c7_new" in constraints for constraints in results.values())


def test_tasks_that_skip_ancestors_give_the_same_rows_and_metrics(stock, fast):
    assert assert_same_results("skipped_ancestors", stock, fast)["union"][1] == [2] * 9


def test_tasks_share_the_code_that_reads_a_cache(stock, fast):
    assert (
        "3.00" in assert_same_results("cached_columns", stock, fast)["cast(id as decimal(30, 2))"]
    )
    topic = "bytes for a column accessor"
    assert fast["costs"][topic] < stock["costs"][topic] / 4


def test_each_task_computes_its_own_row_checksums(spark, stock, fast):
    checksums = assert_same_results("row_checksums", stock, fast)
    assert len(set(checksums.values())) == (4 if spark >= "4.1" else 0)


def test_small_broadcasts_take_little_heap(stock, fast):
    assert assert_same_results("small_broadcasts", stock, fast)["aggregate"] == 20_000
    topic = "megabytes of 8 broadcasts"
    assert fast["costs"][topic] < stock["costs"][topic] / 2
