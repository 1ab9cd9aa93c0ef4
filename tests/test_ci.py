"""The commands in docs/ci.md, run as they are written there."""

import os
import shlex
from pathlib import Path

import pytest
from harness import (
    ROOT,
    STOKER,
    build_set_options,
    get_python_executable,
    read_code_blocks,
    run_script,
)

pytestmark = pytest.mark.slow

LEAKING_TEST = """\
from pyspark.sql import SparkSession

def test_leaks():
    SparkSession.builder.master("local[1]").getOrCreate().range(9).cache().count()
"""
SUREFIRE_WITHOUT_AGENT = """\
<version>3.5.4</version>
<configuration>
  <environmentVariables><JAVA_TOOL_OPTIONS>-Xss4m</JAVA_TOOL_OPTIONS></environmentVariables>
</configuration>
"""
PARENT_POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>parent</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <modules>{modules}</modules>
</project>
"""


def read_documented_command(suffix):
    lines = (ROOT / "docs/ci.md").read_text().splitlines()
    line = next(line for line in lines if line.startswith("stoker run") and line.endswith(suffix))
    return [*STOKER, *shlex.split(line)[1:]]


def prepend_to_path(program):
    return {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.parametrize("command", ["mvn --batch-mode test", "gradle test", "sbt test"])
def test_a_leak_fails_a_passing_build(new_project, command):
    project = new_project("tests/suites/ci")
    tool = command.split()[0]
    env = {} if tool == "mvn" else prepend_to_path(run_script("build-tool", tool))

    result = project.run(
        *read_documented_command(command), env=env | {"GRADLE_OPTS": "-Dorg.gradle.daemon=false"}
    )

    expected_name = "LeakSuite: leaks" if tool == "sbt" else "LeakTest.leaks"
    outcomes = [(test["name"], test["outcome"]) for test in result.report["tests"]]
    assert outcomes == [(expected_name, "passed")]
    assert ".cache()" in result.get_source_line(result.get_single_finding("cache-leak"))
    assert result.status == 1


def test_a_build_names_the_modules_that_were_not_tracked(new_project):
    project = new_project()
    suite = ROOT / "tests/suites/ci"
    pom = (suite / "pom.xml").read_text()
    spark_test = (suite / "src/test/java/LeakTest.java").read_text().replace(".cache()", "")
    modules = {
        "tracked": (pom, spark_test),
        "no-agent": (pom.replace("<version>3.5.4</version>", SUREFIRE_WITHOUT_AGENT), spark_test),
        "no-spark": (pom, "class LeakTest { @org.junit.jupiter.api.Test void plain() {} }"),
    }
    for name, (module_pom, test) in modules.items():
        project.write(f"{name}/pom.xml", module_pom.replace(">ci<", f">{name}<"))
        project.write(f"{name}/src/test/java/LeakTest.java", test)
    elements = "".join(f"<module>{name}</module>" for name in modules)
    project.write("pom.xml", PARENT_POM.format(modules=elements))

    result = project.run(*read_documented_command("mvn --batch-mode test"))

    assert result.passed == {"LeakTest::leaks", "LeakTest::leaks #2", "plain"}
    assert [test["name"] for test in result.report["tests"]] == ["LeakTest.plain", "LeakTest.leaks"]
    assert "Stoker did not track the tests of these modules: no-agent. " in result.output
    assert (result.status, result.report["complete"]) == (1, False)

    fully_tracked = project.run(
        *read_documented_command("mvn --batch-mode test"), "-pl", "tracked,no-spark"
    )
    assert (fully_tracked.status, fully_tracked.report["complete"]) == (0, True)


def test_on_github_a_suite_with_a_baseline_fails_only_on_a_new_leak(new_project, spark):
    project = new_project()
    project.write("test_old.py", LEAKING_TEST)
    summary = project.directory / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    command = read_documented_command("python -m pytest")

    def run_with_baseline(env, **settings):
        options = build_set_options(baseline="stoker-baseline.json", **settings)
        separator_index = command.index("--")
        return project.run(
            *command[:separator_index],
            *options,
            *command[separator_index:],
            env=env | prepend_to_path(get_python_executable(spark)),
        )

    assert run_with_baseline({}, writeBaseline="true").status == 0
    project.write("test_old.py", "\n\n" + LEAKING_TEST)
    project.write("test_new.py", LEAKING_TEST.replace("range(9)", "range(8)"))
    result = run_with_baseline(github)

    assert result.status == 1
    assert result.get_single_finding("cache-leak")["location"] == {"file": "test_new.py", "line": 4}
    assert [test["name"] for test in result.report["tests"]] == [
        "test_new.py::test_leaks",
        "test_old.py::test_leaks",
    ]
    assert result.output.count("::warning ") == 1
    assert "\n::warning file=test_new.py,line=4," in result.output
    assert summary.read_text().count("## Stoker: 1 warning in 2 tests.") == 1


def test_the_github_workflows_pass_actionlint(new_project):
    project = new_project()
    workflows = [block for block in read_code_blocks("ci.md") if "runs-on:" in block]
    assert len(workflows) == 2

    def lint(workflow):
        project.write("workflow.yml", workflow)
        return project.run(run_script("build-tool", "actionlint"), "workflow.yml").status

    assert [lint(workflow) for workflow in workflows] == [0, 0]
    assert lint(workflows[0].replace("runner.os", "runner.system")) == 1
