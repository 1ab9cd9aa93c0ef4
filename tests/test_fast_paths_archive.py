"""The class archive, together with the agent, under each runner."""

import shutil
import time
from pathlib import Path

import pytest
from harness import STOKER, build_set_options, get_python_executable, run_script
from test_fast_paths import collect_observations, prepare_project

pytestmark = pytest.mark.slow

LOG_CLASSES = {"JAVA_TOOL_OPTIONS": "-Xlog:class+load:file=classes-%p.log"}
# Spark has one too, so the project's is found only if its directory still comes first.
RESOURCE = "org/apache/spark/ui/static/webui.css"
INPUT_ARGUMENTS = (
    "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString()"
)
INSERTION_POINTS = {
    "src/test/java/LeakTest.java": ("void leaks() {", "LeakTest.class"),
    "src/test/scala/LeakSuite.scala": ('test("leaks") {', "getClass"),
}


def wait_for_archive(project):
    directory = project.directory.parent / "cache/class-archives"
    assert directory.exists()
    for _ in range(2000):
        assert not list(directory.glob("*.failed"))
        if archives := list(directory.glob("*.jsa")):
            return archives[0]
        time.sleep(0.3)
    raise AssertionError(f"No archive was built in {directory} within 600 s.")


def was_spark_loaded_from_archive(project):
    logs = list(project.directory.glob("classes-*.log"))
    text = "".join(log.read_text() for log in logs)
    for log in logs:
        log.unlink()
    assert " org.apache.spark.SparkEnv source: " in text
    return " org.apache.spark.SparkEnv source: shared objects file" in text


def test_pytest_results_are_equal_with_a_valid_and_a_corrupt_archive(new_project):
    project = prepare_project(new_project("tests/suites/fast_paths"))
    selection = ("-k", "class_path or code_cache or closures or plan_text")
    first = collect_observations(project, *selection, env=LOG_CLASSES)
    assert not was_spark_loaded_from_archive(project)
    archive = wait_for_archive(project)

    second = collect_observations(project, *selection, env=LOG_CLASSES)
    assert was_spark_loaded_from_archive(project)
    assert (second["results"], second["notes"]) == (first["results"], [])
    assert first["costs"]["classes compiled"][0] > 0
    assert second["costs"]["classes compiled"] == [0, 0]
    assert not second["costs"]["plan was rendered"]

    for file in [archive, *(archive.parents[1] / "compiled-code").iterdir()]:
        file.chmod(0o600)
        with file.open("r+b") as corrupted:
            corrupted.seek(file.stat().st_size // 2)
            corrupted.write(b"\xff" * 64)
    user_options = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
    third = collect_observations(
        project, *selection, env=LOG_CLASSES | {"JDK_JAVA_OPTIONS": user_options}
    )
    assert not was_spark_loaded_from_archive(project)
    assert third["results"] == first["results"]
    assert third["costs"]["classes compiled"] == first["costs"]["classes compiled"]
    assert (first["costs"]["Tier3DelayOn"], third["costs"]["Tier3DelayOn"]) == ("-1", "5")


def install_spark(project):
    """Copies Spark's home to the same path each time, with new modification times."""
    (package,) = Path(get_python_executable(project.spark)).parents[1].glob("lib/*/*/pyspark")
    home = project.directory.parent / "spark"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(package, home, copy_function=shutil.copy)
    return str(home)


def test_a_cache_that_ci_prepared_is_used_elsewhere_after_a_fresh_install(new_project):
    project = new_project("tests/suites/daily")
    saved, restored = (project.directory.parent / name for name in ("saved", "restored"))

    def run_in_ci(cache):
        env = {"CI": "true", "XDG_CACHE_HOME": str(cache), "SPARK_HOME": install_spark(project)}
        result = project.run_pytest("tests/test_udf.py", env=env | LOG_CLASSES)
        assert result.passed == {"test_udf"}
        return result

    assert "no class archive" in run_in_ci(saved).output
    assert not was_spark_loaded_from_archive(project)
    # A background builder would have created this.
    assert not (saved / "stoker/class-archives/lock").exists()
    prepared = project.run(*STOKER, "prepare", env={"XDG_CACHE_HOME": str(saved)})
    assert (prepared.status, prepared.output.strip()[-4:]) == (0, ": 1.")
    shutil.copytree(saved, restored, copy_function=shutil.copy)

    assert "class archive used" in run_in_ci(restored).output
    assert was_spark_loaded_from_archive(project)


@pytest.mark.parametrize("command", ["mvn --batch-mode test", "gradle cleanTest test", "sbt test"])
def test_archived_fork_keeps_hooks_class_path_order_and_input_arguments(new_project, command):
    project = new_project("tests/suites/ci")
    project.write(f"src/test/resources/{RESOURCE}", "The project's own.")
    for name, (test_header, class_expression) in INSERTION_POINTS.items():
        protocol = f'{class_expression}.getResource("/{RESOURCE}").getProtocol()'
        check = f'if (!{protocol}.equals("file") || {INPUT_ARGUMENTS}.contains("ArchiveFile"))'
        source = (project.directory / name).read_text()
        assert test_header in source
        project.write(
            name, source.replace(test_header, f"{test_header} {check} throw new Error();")
        )
    tool, *args = command.split()
    program = tool if tool == "mvn" else run_script("build-tool", tool)
    env = LOG_CLASSES | {"GRADLE_OPTS": "-Dorg.gradle.daemon=false"}
    options = build_set_options(cacheDir=project.directory.parent / "cache")
    assert project.run_stoker(program, *args, options=options, env=env).status == 0
    assert not was_spark_loaded_from_archive(project)
    wait_for_archive(project)

    result = project.run_stoker(program, *args, options=options, env=env)

    assert was_spark_loaded_from_archive(project)
    assert [test["outcome"] for test in result.report["tests"]] == ["passed"]
    assert ".cache()" in result.get_source_line(result.get_single_finding("cache-leak"))
    assert result.report["notes"] == []
