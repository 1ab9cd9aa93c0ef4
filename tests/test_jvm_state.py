"""A test observes stock's JVM options, and the processes that it starts get no agent."""

import pytest
from harness import build_maven_command, run_script

SUITE = ("examples/junit", "tests/suites/jvm_state")
USER_OPTIONS = dict.fromkeys(["JAVA_TOOL_OPTIONS", "USER_OPTIONS"], "-Dusers.option=kept")
JVM_TESTS = {
    "childOfProcessBuilder",
    "childOfRuntimeExec",
    "childOfAnotherThread",
    "inputArguments",
    "jdkInternals",
}
FORK_TESTS = {"environmentVariable", "commandLineProperty"}
CONSOLE_LAUNCHER = "org.junit.platform:junit-platform-console-standalone:1.14.5"


@pytest.mark.slow
@pytest.mark.parametrize("env", [{}, USER_OPTIONS], ids=["unset", "set"])
def test_relaunched_surefire_fork(new_project, spark, env):
    result = new_project(*SUITE).run_stoker(
        *build_maven_command(spark, "-Dtest=JvmState,ForkState"), env=env
    )
    assert (result.status, result.passed) == (0, JVM_TESTS | FORK_TESTS)


@pytest.mark.slow
def test_surefire_without_a_fork(new_project, spark):
    command = build_maven_command(spark, "-Dtest=JvmState", "-DforkCount=0")
    result = new_project(*SUITE).run_stoker(*command, env=USER_OPTIONS)
    assert (result.status, result.passed) == (0, JVM_TESTS)


@pytest.mark.slow
def test_fork_keeps_a_non_ascii_argument_under_another_file_encoding(new_project, spark):
    project = new_project(*SUITE)
    pom = (project.directory / "pom.xml").read_text()
    options = "<argLine>-Dfile.encoding=ISO-8859-1 -Dshop.name=&#233; "
    project.write("pom.xml", pom.replace("<argLine>", options))
    command = build_maven_command(spark, "-Dtest=JvmState,ForkState#commandLineProperty")
    result = project.run_stoker(
        *command, env={"LC_ALL": "C.UTF-8", "SHOP_NAME_CODE_POINTS": "[233]"}
    )
    assert (result.status, result.passed) == (0, JVM_TESTS | {"commandLineProperty"})


@pytest.mark.slow
def test_console_launcher(new_project):
    project = new_project("tests/suites/jvm_state")
    copy = ["dependency:copy", f"-Dartifact={CONSOLE_LAUNCHER}", "-DoutputDirectory=."]
    assert project.run("mvn", "-B", "-q", *copy).status == 0
    [jar] = project.directory.glob("*.jar")
    source = "src/test/java/shop/JvmState.java"
    assert project.run("javac", "-cp", jar, "-d", "classes", source).status == 0
    selection = ["-cp", "classes", "--select-class=shop.JvmState", "--reports-dir=reports"]
    result = project.run_stoker("java", "-jar", jar, "execute", *selection)
    assert (result.status, result.passed) == (0, JVM_TESTS)


@pytest.mark.slow
def test_sbt_fork_gets_the_agent_while_a_test_runs_in_sbt(new_project):
    project = new_project("tests/suites/parallel_sbt_projects")
    sbt = [run_script("build-tool", "sbt"), "-batch", "-Dsbt.server.autostart=false"]
    result = project.run_stoker(*sbt, "test", env=USER_OPTIONS)
    assert (result.status, result.output.count("Tests: succeeded 1, failed 0")) == (0, 2)


@pytest.mark.slow
def test_only_sparks_console_info_logs_are_hidden(new_project, spark):
    project, command = new_project(*SUITE), build_maven_command(spark, "-Dtest=LogCapture")
    expected = {"applicationInfoIsLogged", "anAppenderGetsEveryInfoEvent"}
    stock = project.run(*command)
    assert (stock.passed, "Running Spark version" in stock.output) == (expected, True)

    result = project.run_stoker(*command)
    assert (result.passed, "Running Spark version" in result.output) == (expected, False)
    assert "An application event" in result.output
