"""Warm reruns, Python workers, readable errors, timeouts and --debug."""

import fcntl
import json
import os
import pty
import re
import socket
import subprocess
import termios
import urllib.request
import zipfile

import psutil
import pytest
from harness import STOKER, build_set_options, get_start_message

SUITE = "tests/suites/daily"
WARM_OPTIONS = ["--keep-warm", *build_set_options(ownFolders="true")]


@pytest.fixture(scope="module")
def udf_result(new_project):
    return new_project(SUITE).run_pytest("tests/test_udf.py", "--cov=src", "--cov-report=json")


@pytest.fixture(scope="module")
def errors_result(new_project):
    options = build_set_options(testTimeout=15)
    return new_project(SUITE).run_pytest("tests/test_errors.py", options=options, env={"TZ": "UTC"})


@pytest.mark.slow
class TestInOneRun:
    def test_workers_use_pytests_interpreter_and_path(self, udf_result):
        assert "test_udf" in udf_result.passed
        messages = " ".join(
            finding["message"] for finding in udf_result.get_findings("python-worker-setup")
        )
        assert "pytest's interpreter" in messages and "the module prices" in messages

    def test_lines_run_in_a_udf_are_covered(self, udf_result):
        files = json.loads((udf_result.directory / "coverage.json").read_text())["files"]
        covered = files["src/prices.py"]
        assert (covered["executed_lines"], covered["missing_lines"]) == ([1, 2, 3, 6], [7])

    def test_an_error_is_its_class_message_and_line(self, errors_result):
        analysis, task = (
            errors_result.cases[name].find("failure").text
            for name in ("test_analysis_error", "test_task_error")
        )
        assert analysis.count("UNRESOLVED_COLUMN") == 1 and "AnalysisException" in analysis
        assert "test_errors.py:11" in analysis and "NumberFormatException" in task
        assert not re.search(r"java_gateway\.py|\bat org\.apache", analysis + task)
        assert "QueryContextLogger" not in errors_result.output

    def test_time_zones_that_differ_are_a_finding(self, errors_result):
        assert (
            "the session in Asia/Kolkata"
            in errors_result.get_single_finding("time-zone-mismatch")["message"]
        )

    def test_a_hang_fails_one_test(self, errors_result):
        timeouts = {
            finding["test"].split("::")[1]: finding
            for finding in errors_result.get_findings("test-timeout")
        }
        assert set(timeouts) == {
            f"test_hangs_in_{location}" for location in ("a_job", "a_stream", "python")
        }
        assert (
            set(timeouts) < errors_result.failed
            and "test_runs_after_the_timeouts" in errors_result.passed
        )
        evidence = " ".join(line["text"] for line in timeouts["test_hangs_in_a_job"]["evidence"])
        assert "Running stage" in evidence and "Executor task launch worker" in evidence


@pytest.mark.slow
def test_a_udf_fails_with_worker_setup_off_and_full_trace_shows_all_frames(new_project):
    options = build_set_options(workerSetup="false")
    result = new_project(SUITE).run_pytest("tests/test_udf.py", "--full-trace", options=options)
    assert result.failed == {"test_udf"} and "java_gateway.py" in result.output


@pytest.mark.slow
def test_a_spark_error_leaves_tracebackhide_unchanged(new_project):
    result = new_project(SUITE).run_pytest("tests/test_tracebacks.py")
    assert result.passed == {"test_tracebackhide_is_unchanged"}
    assert "java_gateway.py" not in result.cases["test_spark_error"].find("failure").text


@pytest.fixture
def warm_project(new_project):
    """A project with its own cache directory, whose warm JVMs are stopped after the test."""
    project = new_project(SUITE)
    env = {"XDG_CACHE_HOME": str(project.tmp / "cache")}
    yield project, env
    project.run(*STOKER, "stop", env=env)
    assert project.find_leaked_resources() == []


def get_jvm_pid(result):
    assert result.status == 0
    return int(result.report["jvms"][0]["id"])


@pytest.mark.spark_versions("newest")
def test_a_warm_rerun_sees_source_edits_and_no_earlier_state(warm_project):
    project, env = warm_project
    files = ("tests/test_state.py", "tests/test_udf.py")
    first = get_jvm_pid(project.run_pytest(*files, options=WARM_OPTIONS, env=env))

    prices = project.directory / "src/prices.py"
    prices.write_text(prices.read_text().replace("* 2", "* 10"))
    rerun = project.run_pytest(*files, options=WARM_OPTIONS, env={**env, "PYTEST_EXPECTED": "30"})
    assert get_jvm_pid(rerun) == first
    assert rerun.get_single_finding("cache-leak")["count"] == 1

    (state_file,) = project.tmp.glob("cache/stoker/warm/*/jvm.json")
    assert state_file.stat().st_mode & 0o077 == 0
    listening = [
        c.laddr.ip for c in psutil.Process(first).net_connections() if c.status == "LISTEN"
    ]
    assert listening and all(address.endswith("127.0.0.1") for address in listening)
    with socket.create_connection(
        ("127.0.0.1", json.loads(state_file.read_text())["port"])
    ) as client_without_secret:
        client_without_secret.sendall(b"stoker\nGET_ENABLED_SETTINGS\ne\n")
        assert not client_without_secret.recv(100).startswith(b"!y")


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_a_warm_jvm_is_replaced_only_for_a_setting_that_applies_at_launch(warm_project):
    project, env = warm_project

    def run_with(settings):
        settings_env = env | {"PYTEST_SETTINGS": json.dumps(settings)}
        suite = "tests/test_session_settings.py"
        result = project.run_pytest(suite, options=["--keep-warm"], env=settings_env)
        return get_jvm_pid(result), get_start_message(result)

    first, message = run_with({"spark.master": "local[1]", "spark.shop.region": "north"})
    assert message == "Cold start: no JVM was kept from an earlier run."
    assert run_with({}) == (first, "Warm start: reused the JVM of an earlier run.")
    third, message = run_with({"spark.driver.memory": "900m"})
    assert third != first and message == "Cold start: spark.driver.memory changed."


def compile_version_class(project, version):
    source = f"public class Version {{ public static int get() {{ return {version}; }} }}"
    project.write("java/Version.java", f"package shop; {source}")
    assert project.run("javac", "-d", "my classes", "java/Version.java").status == 0


@pytest.mark.slow
def test_a_warm_jvm_is_replaced_when_a_class_changes(warm_project):
    project, env = warm_project
    env = {**env, "PYSPARK_SUBMIT_ARGS": "--driver-class-path 'my classes' pyspark-shell"}

    def run_expecting(version):
        expected = {"PYTEST_EXPECTED": str(version)}
        result = project.run_pytest(
            "tests/test_classes.py", options=WARM_OPTIONS, env=env | expected
        )
        return get_jvm_pid(result), get_start_message(result)

    compile_version_class(project, 1)
    first, _ = run_expecting(1)
    assert run_expecting(1)[0] == first
    compile_version_class(project, 2)
    second, message = run_expecting(2)
    assert second != first and message.endswith("shop/Version.class changed.")


@pytest.mark.slow
def test_a_warm_jvm_is_replaced_when_a_file_that_it_read_changes(warm_project):
    project, env = warm_project
    env = {**env, "SPARK_CONF_DIR": "conf", "HADOOP_CONF_DIR": "hadoop"}
    files = {
        "conf/spark-defaults.conf": "spark.driver.extraClassPath lib/*\n"
        "spark.driver.extraJavaOptions -Dlog4j2.configurationFile=file:logging.properties\n",
        "hadoop/core-site.xml": "<configuration/>\n",
        "logging.properties": "rootLogger.level = warn\n",
    }
    for name, text in files.items():
        project.write(name, text)

    def run_suite():
        return get_jvm_pid(project.run_pytest("tests/test_state.py", options=WARM_OPTIONS, env=env))

    jvms = [run_suite()]
    assert run_suite() == jvms[0]
    for name, text in files.items():
        project.write(name, text + "\n")
        jvms.append(run_suite())
    (project.directory / "lib").mkdir()
    zipfile.ZipFile(project.directory / "lib/added.jar", "w").close()
    jvms.append(run_suite())
    assert len(set(jvms)) == len(jvms)


@pytest.mark.slow
def test_a_warm_jvm_exits_rather_than_lock_the_projects_metastore(warm_project):
    project, env = warm_project
    first = get_jvm_pid(
        project.run_pytest("tests/test_metastore.py", options=WARM_OPTIONS, env=env)
    )
    assert (
        get_jvm_pid(project.run_pytest("tests/test_metastore.py", options=WARM_OPTIONS, env=env))
        == first
    )

    options = ["--keep-warm", *build_set_options(ownFolders="false")]
    get_jvm_pid(project.run_pytest("tests/test_metastore.py", options=options, env=env))
    assert (project.directory / "metastore_db").is_dir()
    assert project.find_leaked_resources(timeout=20) == []
    assert project.run_stock_pytest("tests/test_metastore.py").status == 0
    # Stock Spark's JVM exits after its Python process.
    assert project.find_leaked_resources(timeout=20) == []


@pytest.mark.slow
def test_a_warm_jvm_serves_one_run_at_a_time_and_is_replaced_when_dead_or_stale(warm_project):
    project, env = warm_project
    command = [
        *STOKER,
        "run",
        *WARM_OPTIONS,
        "--",
        *project.build_pytest_command("tests/test_state.py"),
    ]
    processes = [project.start(*command, env=env) for _ in range(2)]
    assert [
        ("1 passed" in process.communicate()[0], process.returncode) for process in processes
    ] == [(True, 0)] * 2

    (state_file,) = project.tmp.glob("cache/stoker/warm/*/jvm.json")
    killed = psutil.Process(json.loads(state_file.read_text())["pid"])
    killed.kill()
    second = get_jvm_pid(project.run(*command, env=env))
    assert second != killed.pid

    short_idle_options = [*WARM_OPTIONS, *build_set_options(warmIdleSeconds=1)]
    third = get_jvm_pid(
        project.run_pytest("tests/test_state.py", options=short_idle_options, env=env)
    )
    assert third != second
    assert project.find_leaked_resources(timeout=20) == []
    after_timeout = project.run(*command, env=env)
    assert get_start_message(after_timeout).endswith("idle for spark.stoker.warmIdleSeconds=1.")


@pytest.mark.slow
def test_debug_pauses_at_the_first_failure_and_serves_the_ui(new_project):
    project = new_project(SUITE)
    terminal, child_terminal = pty.openpty()

    def set_controlling_terminal():
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    command = [
        *STOKER,
        "run",
        "--debug",
        "--",
        *project.build_pytest_command("tests/test_debug.py"),
    ]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), child_terminal)
    with subprocess.Popen(
        command, cwd=project.directory, preexec_fn=set_controlling_terminal, **streams
    ) as run:
        os.close(child_terminal)
        terminal_output = ""
        while "Press Enter" not in terminal_output:
            terminal_output += os.read(terminal, 1000).decode()
        try:
            api = re.search(r"http://127\.0\.0\.1:\d+", terminal_output)[0] + "/api/v1/applications"
            (application,) = json.load(urllib.request.urlopen(api))
            jobs = json.load(urllib.request.urlopen(f"{api}/{application['id']}/jobs"))
            queries = json.load(urllib.request.urlopen(f"{api}/{application['id']}/sql"))
        finally:
            os.write(terminal, b"\n")
    assert {job["description"] for job in jobs} == {"tests/test_debug.py::test_fails"}
    assert "HashAggregate" in queries[0]["planDescription"]
    assert run.returncode == 1


@pytest.mark.slow
def test_timeouts_outlast_a_failing_watchdog_check(new_project):
    result = new_project(SUITE).run_pytest(
        "tests/test_watchdog.py", options=build_set_options(testTimeout=25)
    )

    assert (result.passed, result.failed) == ({"test_breaks_a_check"}, {"test_hangs"})
    assert result.get_single_finding("test-timeout")["test"].endswith("::test_hangs")
    assert any("periodic check" in note for note in result.report["notes"])


@pytest.mark.slow
def test_a_second_gateway_is_no_crash_of_the_first(new_project):
    result = new_project(SUITE).run_pytest("tests/test_second_gateway.py")
    assert (result.passed, result.get_findings("jvm-died")) == ({"test_launches_a_second_jvm"}, [])
