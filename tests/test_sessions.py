"""Stoker's own sessions, through plain Maven and pytest, with the examples of the manual."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import (
    ROOT,
    SPARKS,
    STOKER,
    build_maven_command,
    build_set_options,
    get_python_executable,
)

MANUAL = (ROOT / "docs/writing-tests.md").read_text()
VERSION = "0.1.0"
PARALLEL = [
    f"-Djunit.jupiter.execution.parallel.{setting}"
    for setting in (
        "enabled=true",
        "mode.default=concurrent",
        "config.strategy=fixed",
        "config.fixed.parallelism=6",
    )
]
ALLOW_REASON = "The service keeps this cache for its lifetime."
MISUSE_MESSAGES = {
    "noSparkTest": "Stoker's annotations take @SparkTest on MisuseTest.",
    "noValue": '@SparkSettings takes "key=value", not "spark.sql.ansi.enabled".',
    "tooLate": "spark.driver.memory is read when the JVM starts",
    "sessionInUse": "spark.default.parallelism takes a new context, but the session",
    "noLimit": "A budget takes at least one limit",
    "negativeLimit": "A budget's jobs cannot be -1.",
    "noReason": "Allowing cache-leak takes a reason.",
    "unknownKind": "Unknown kind cache-leek. Did you mean cache-leak?",
}


def extract_examples(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", MANUAL)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Maven's option for a view of the local repository in which this build is installed."""
    view, real = tmp_path_factory.mktemp("repository"), Path.home() / ".m2/repository"
    for entry in [*real.iterdir(), *real.glob("dev/*")]:
        name = entry.relative_to(real)
        if str(name) not in ("dev", "dev/stoker"):
            (view / name).parent.mkdir(exist_ok=True)
            (view / name).symlink_to(entry)
    for module in ("parent", "agent", "spark", "compare", "junit", "scalatest"):
        name = f"stoker-{module}"
        module_directory = ROOT if module == "parent" else ROOT / name
        artifact_directory = view / "dev/stoker" / name / VERSION
        artifact_directory.mkdir(parents=True)
        pom = next(
            module_directory.glob("dependency-reduced-pom.xml"), module_directory / "pom.xml"
        )
        shutil.copy(pom, artifact_directory / f"{name}-{VERSION}.pom")
        if module != "parent":
            shutil.copy(module_directory / f"target/{name}-{VERSION}.jar", artifact_directory)
    return f"-Dmaven.repo.local={view}"


@pytest.fixture
def junit(new_project):
    project = new_project("tests/suites/sessions_junit")
    [dependency] = extract_examples("xml")
    pom = (project.directory / "pom.xml").read_text()
    project.write("pom.xml", pom.replace("<!-- The manual's dependency -->", dependency))
    for index, source in enumerate(extract_examples("java")):
        project.write(f"src/test/java/shop/Example{index}.java", "package shop;\n" + source)
    return project


def get_failure_message(result, test):
    [case] = (case for name, case in result.cases.items() if name.partition("(")[0] == test)
    return next(part for part in case if part.tag in ("failure", "error")).get("message")


def get_failed_methods(result):
    return {name.partition("(")[0] for name in result.failed}


def has_note(result, text):
    return any(text in note for note in result.report["notes"])


def assert_junit_results(result):
    assert len(result.passed) == 10, result.passed
    assert get_failed_methods(result) - {"", "AnnotationTargets"} == {
        "overEveryLimit",
        *MISUSE_MESSAGES,
    }
    for test, expected_message in MISUSE_MESSAGES.items():
        assert expected_message in get_failure_message(result, test)
    assert "@SparkSettings goes on a test or its class, and setUp() is no test." in result.output
    assert re.fullmatch(
        r"The test is over its budget \(caches left: 1, limit 0; bytes cached: \d{3,4}, limit 0; "
        r"nodes in the largest plan: \d, limit 1; jobs: [34], limit 1; shuffles: 1, limit 0\)\.",
        get_failure_message(result, "overEveryLimit"),
    )
    creating_test = "shop.AlreadyRunningTest.a_makesEveryKindOfState"
    assert {(finding["kind"], finding["test"]) for finding in result.report["findings"]} == {
        ("cache-leak", creating_test),
        ("cache-leak", "shop.AlreadyRunningTest"),
        ("checkpoint-dir-unset", creating_test),
    }
    assert (
        result.get_source_line(result.get_single_finding("checkpoint-dir-unset"))
        == "numbers.checkpoint();"
    )
    assert has_note(result, f"Allowed cache-leak in shop.OrdersTest.warmsTheCache: {ALLOW_REASON}")
    assert "a_getsANewContext got a new context, for spark.sql.globalTempDatabase" in result.output
    assert result.report["complete"] and not has_note(result, "is disabled")


ALL_CLASSES = "-Dtest=*Test,*Test$*"


@pytest.mark.slow
@pytest.mark.spark_versions("all")
def test_junit_with_one_dependency_and_no_flags(junit, spark, repository):
    assert_junit_results(junit.run(*build_maven_command(spark, repository, ALL_CLASSES)))
    assert junit.find_leaked_resources() == []


@pytest.mark.slow
def test_junit_gives_the_same_results_in_a_warm_jvm(junit, spark, repository):
    command = build_maven_command(spark, repository, ALL_CLASSES)
    env = {"XDG_CACHE_HOME": str(junit.tmp / "cache")}
    try:
        for expected_start in ("Cold start: no JVM", "Warm start"):
            result = junit.run_stoker(*command, options=["--keep-warm"], env=env)
            assert has_note(result, expected_start)
            assert_junit_results(result)
    finally:
        junit.run(*STOKER, "stop", env=env)


def assert_parallel_results(result):
    assert get_failed_methods(result) == {"isIsolatedAndHasItsOwnBudget", "notIsolated"}
    assert len(result.passed) == 6
    assert "(jobs: 2, limit 0; shuffles: 1, limit 0)" in get_failure_message(
        result, "isIsolatedAndHasItsOwnBudget"
    )
    assert "its class must be @Isolated" in get_failure_message(result, "notIsolated")
    actual = [
        (finding["kind"], finding["test"], finding["count"])
        for finding in result.report["findings"]
    ]
    assert actual == [("cache-leak", "shop.SideBySide.keepsItsOwn", 1)]


PARALLEL_ARGUMENTS = ["-Dtest=SideBySide,OrdersTest,StaticSettingsTest", *PARALLEL]


@pytest.mark.slow
def test_parallel_mode_on_junit_6(junit, spark, repository):
    command = build_maven_command(spark, repository, "-Djunit.version=6.0.1", *PARALLEL_ARGUMENTS)
    assert_parallel_results(junit.run(*command))


@pytest.mark.slow
def test_parallel_mode_on_junit_5_8_under_stoker_run(junit, repository):
    command = build_maven_command(
        SPARKS[0], repository, "-Djunit.version=5.8.2", *PARALLEL_ARGUMENTS
    )
    assert_parallel_results(junit.run_stoker(*command))


@pytest.mark.slow
def test_a_jvm_that_rejects_attach_reports_a_working_arg_line(junit, spark, repository):
    attach_disabled = "-DargLine=-XX:+DisableAttachMechanism"
    unattached = junit.run(
        *build_maven_command(spark, repository, attach_disabled, "-Dtest=OrdersTest")
    )
    [line] = re.findall("stoker: Add <argLine>(.*)</argLine>", unattached.output)
    assert not unattached.report["complete"]

    # Without the clean-up, the state is still there.
    tests, report_only = "-Dtest=AlreadyRunningTest#a_*+b_*", "-Dspark.stoker.isolation=report"
    fail_on = "-Dspark.stoker.failOn=checkpoint-dir-unset"
    shutil.rmtree(junit.directory / "target/surefire-reports")
    command = build_maven_command(
        spark, repository, f"{attach_disabled} {line}", tests, report_only, fail_on
    )
    result = junit.run(*command)
    assert result.report["complete"] and "b_findsOnlyWhatItsClassMade" in get_failed_methods(result)
    assert "Stoker has a finding that spark.stoker.failOn names" in result.output


@pytest.mark.slow
def test_delta_iceberg_and_hive(junit, repository):
    result = junit.run(*build_maven_command("3.5.10", repository, "-Ptables", "-Dtest=*Example"))
    assert (result.status, len(result.passed), result.report["findings"]) == (0, 6, [])
    assert {file.name for file in junit.directory.iterdir()} == {
        "pom.xml",
        "src",
        "target",
        ".stoker",
    }


@pytest.mark.parametrize("version", [SPARKS[0], SPARKS[-1]], ids=["scala-2.12", "scala-2.13"])
@pytest.mark.slow
def test_scalatest(new_project, repository, version):
    project = new_project("tests/suites/sessions_scalatest")
    dependency = extract_examples("xml")[0].replace("stoker-junit", "stoker-scalatest")
    pom = (ROOT / "examples/scalatest/pom.xml").read_text()
    pom = re.sub(r"(?s)<argLine>.*</argLine>", "", pom)
    project.write("pom.xml", pom.replace("</dependencies>", dependency + "</dependencies>"))
    project.write("src/test/scala/Example.scala", *extract_examples("scala"))
    result = project.run(*build_maven_command(version, repository))
    assert "succeeded 5, failed 1" in result.output
    assert "The test is over its budget (shuffles: 1, limit 0)." in result.output
    assert [finding["test"] for finding in result.report["findings"]] == [
        "IsolationSuite: makes state"
    ]
    assert has_note(result, ALLOW_REASON) and has_note(result, "StaticSuite got a new context")


@pytest.mark.spark_versions("newest_by_default")
def test_the_pytest_fixture(new_project):
    project = new_project("tests/suites/sessions_pytest")
    project.write("test_example.py", *extract_examples("python"))
    project.write("pytest.ini", *extract_examples("ini"))
    plugin = {"PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": "stoker.plugin"}
    result = project.run(
        *project.build_pytest_command("--strict-markers", "--strict-config"), env=plugin
    )
    expected_messages = {
        "test_over_budget": "The test is over its budget (jobs: 1, limit 0).",
        "test_unknown_limit": "Unknown limit job. Did you mean jobs?",
        "test_not_a_dict": "spark_settings takes one dict",
        "test_no_reason": "allow_finding takes a kind and a reason",
    }
    assert (result.failed, len(result.passed)) == (set(expected_messages), 8)
    for test, expected_message in expected_messages.items():
        assert expected_message in get_failure_message(result, test)
    assert {(finding["kind"], finding["test"]) for finding in result.report["findings"]} == {
        ("cache-leak", "test_fixture.py::test_makes_state"),
        ("checkpoint-dir-unset", "test_fixture.py::test_makes_state"),
        ("leftover-state", "test_with_own_fixture.py::test_own_fixture_wins"),
    }
    assert has_note(result, ALLOW_REASON)
    assert has_note(result, "got a new context, for spark.master")


@pytest.mark.slow
@pytest.mark.parametrize("fixture_file", ["conftest.py", "other_plugin.py"])
def test_another_spark_fixture_wins(new_project, fixture_file):
    project = new_project()
    project.write("other_plugin.py", "")
    project.write(
        fixture_file, "import pytest\n@pytest.fixture(name='spark')\ndef own(): return 'own'\n"
    )
    project.write("test_it.py", "def test_it(spark): assert spark == 'own'\n")
    assert project.run_pytest("-p", "other_plugin").passed == {"test_it"}


@pytest.mark.slow
def test_pytest_spark_keeps_its_session(new_project, spark, tmp_path):
    # Not in the shared environment, where it would take over the fixture in every other test.
    pip = [get_python_executable(spark), "-m", "pip", "install", "--quiet", "--target", tmp_path]
    subprocess.run([*pip, "--no-deps", "pytest-spark==0.8.0", "findspark==2.0.1"], check=True)
    project = new_project("tests/suites/pytest_spark")
    result = project.run_pytest(env={"PYTHONPATH": str(tmp_path)})
    assert (result.status, len(result.passed)) == (0, 2)


@pytest.mark.slow
def test_the_fixture_outlives_its_jvm_and_works_with_stoker_off(new_project):
    project = new_project("tests/suites/scenarios")
    (project.directory / "conftest.py").unlink()
    result = project.run_pytest("test_dead_jvm.py")
    assert (result.failed, len(result.passed)) == ({"test_kills_the_jvm"}, 12)

    project.write("test_off.py", "def test_off(spark):\n    assert spark.range(2).count() == 2\n")
    assert project.run_pytest("test_off.py", options=build_set_options(enabled="false")).passed == {
        "test_off"
    }
