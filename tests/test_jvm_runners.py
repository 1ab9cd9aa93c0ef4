"""The JVM's test frameworks, unedited, under each build tool."""

import os
import re
import shlex
import xml.etree.ElementTree as xml

import pytest
from harness import (
    SPARKS,
    STOKER,
    assert_out_of_memory,
    build_maven_command,
    build_set_options,
    read_documented_block,
    run_script,
)

JUNIT = ("examples/junit", "tests/suites/junit")
JUNIT_EXAMPLE_TESTS = {
    "rowOrderAfterAShuffle",
    "partitionLayoutOfALocalFrame",
    "noTraceInTheJobDescription",
    "firstUseFillsASharedCacheAndView(Path)",
    "laterUseOutlivesTheSource",
    "priceLookup",
    "smallReport",
}
NO_OPENS = "-DargLine=-Xmx1g"


def assert_example_findings(result, large_leak_test, small_leak_test):
    assert result.status == 0
    large_leak, small_leak = result.get_findings("cache-leak")
    assert large_leak["count"] == 8
    assert result.get_source_line(large_leak).endswith(("persist();", "persist()"))
    assert large_leak["test"].startswith(large_leak_test) and large_leak["bytes"] > 400 << 20
    assert (small_leak["test"], ".cache()" in result.get_source_line(small_leak)) == (
        small_leak_test,
        True,
    )
    assert (result.report["complete"], result.report["notes"]) == (True, [])


def assert_junit_example_findings(result):
    small_leak_test = "shop.HabitsTest.firstUseFillsASharedCacheAndView"
    assert_example_findings(result, "shop.StarvingTest.dailyEvents[", small_leak_test)


def assert_scalatest_example_findings(result):
    small_leak_test = "shop.HabitsSuite: first use fills a shared cache"
    assert_example_findings(result, "shop.StarvingSuite: daily events", small_leak_test)
    assert [test["outcome"] for test in result.report["tests"]] == ["passed"] * 13


def create_junit4_project(new_project):
    project = new_project("tests/suites/junit4")
    pom = (new_project(*JUNIT).directory / "pom.xml").read_text()
    junit4 = "junit</groupId><artifactId>junit</artifactId><version>4.13.2"
    project.write("pom.xml", re.sub(r"(?s)org\.junit\.jupiter.*?5\.14\.5", junit4, pom))
    return project


def assert_junit4_leak(result):
    leak = result.get_single_finding("cache-leak")
    assert (result.status, leak["test"]) == (0, "shop.JUnit4LeakTest.leaksOnAnotherThread")
    assert "range(3).cache()" in result.get_source_line(leak)


@pytest.mark.spark_versions("newest_by_default")
def test_junit5_under_surefire(new_project, spark):
    project = new_project(*JUNIT)
    # Its line must be located although the directory does not match the package.
    sources = project.directory / "src/test/java"
    (sources / "old.shop").mkdir()
    (sources / "shop/HabitsTest.java").rename(sources / "old.shop/HabitsTest.java")
    result = project.run_stoker(*build_maven_command(spark, NO_OPENS))
    assert_junit_example_findings(result)
    daily_events = {f"dailyEvents(int)[{index}]" for index in range(1, 9)}
    assert result.passed == JUNIT_EXAMPLE_TESTS | daily_events
    assert result.get_findings("broadcast-demoted") == []
    assert " INFO " not in result.output
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_spark_3_with_scala_2_13_outside_the_system_class_loader(new_project):
    isolated = "-Dsurefire.useSystemClassLoader=false"
    command = build_maven_command(SPARKS[0], NO_OPENS, isolated, scala="2.13")
    assert_junit_example_findings(new_project(*JUNIT).run_stoker(*command))


@pytest.mark.slow
def test_junit_example_runs_out_of_memory_on_stock(new_project, spark):
    assert_out_of_memory(new_project(*JUNIT).run(*build_maven_command(spark)))


@pytest.mark.slow
def test_out_of_memory_fails_one_test_and_a_halt_names_its_test(new_project, spark):
    project = new_project(*JUNIT)
    selection = ["-Dtest=HeapExhaustion,ForkHalt", "-Dsurefire.runOrder=reversealphabetical"]
    command = build_maven_command(spark, "-DargLine=-Xmx256m", *selection)
    result = project.run_stoker(*command)
    expected_failures = {"a_taskExhaustsTheHeap", "c_driverExhaustsTheHeap"}
    assert (result.status, result.failed) == (1, expected_failures)
    assert result.passed == {"b_healthy", "d_healthy"}
    reported = {finding["test"].split(".")[-1] for finding in result.get_findings("heap-space")}
    assert reported == expected_failures
    crash = result.get_single_finding("jvm-died")
    assert (crash["test"], "status 137" in crash["message"]) == ("shop.ForkHalt.haltsTheFork", True)
    assert "<argLine>-Xmx1g" in result.get_single_finding("heap-too-small")["fix"]
    assert project.find_leaked_resources() == []


@pytest.mark.slow
def test_out_of_memory_ends_the_fork_with_the_guard_off(new_project, spark):
    command = build_maven_command(spark, NO_OPENS, "-Dtest=HeapExhaustion")
    result = new_project(*JUNIT).run_stoker(
        *command, options=build_set_options(containCrashes="false")
    )
    assert result.status == 1 and "d_healthy" not in result.passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("heap", "options", "expected_error"),
    [
        ("200m", [], "the least that works is 256 MB. Use <argLine>-Xmx1g"),
        ("256m", build_set_options(smallHeap="false"), "must be at least 471859200"),
    ],
)
def test_heap_below_the_minimum_is_rejected(new_project, spark, heap, options, expected_error):
    command = build_maven_command(spark, f"-DargLine=-Xmx{heap}", "-Dtest=HeapExhaustion#b_healthy")
    result = new_project(*JUNIT).run_stoker(*command, options=options)
    assert result.status == 1 and expected_error in result.output


@pytest.mark.slow
def test_junit4_under_surefire(new_project, spark):
    project = create_junit4_project(new_project)
    assert_junit4_leak(project.run_stoker(*build_maven_command(spark, NO_OPENS)))


@pytest.mark.slow
def test_gradle(new_project, spark):
    project = new_project(*JUNIT, "tests/suites/junit4")
    gradle = [run_script("build-tool", "gradle"), "--no-daemon", f"-Pspark={spark}"]
    assert_junit_example_findings(
        project.run_stoker(*gradle, "-Pheap=1g", "test", "--tests=*gTest", "--tests=*sTest")
    )
    build = (project.directory / "build.gradle").read_text()
    project.write(
        "build.gradle", re.sub(r"(?s)    if \(project.hasProperty.*?\n    }\n", "", build)
    )
    result = project.run_stoker(*gradle, "junit4", "test", "--tests=LargeHeapUsage")
    assert_junit4_leak(result)
    assert "without Stoker the heap is 512 MB" in result.get_single_finding("heap-unset")["message"]
    assert "maxHeapSize" in result.get_single_finding("heap-unset")["fix"]
    # The pass under Stoker must not leave the task up to date.
    assert project.run(*gradle, "test", "--tests=LargeHeapUsage").status == 1


@pytest.mark.slow
def test_scalatest_under_maven(new_project):
    project = new_project("examples/scalatest")
    assert_scalatest_example_findings(project.run_stoker(*build_maven_command(SPARKS[0], NO_OPENS)))
    assert_out_of_memory(project.run(*build_maven_command(SPARKS[0])))


@pytest.mark.slow
def test_scalatest_under_sbt_in_parallel_then_forked(new_project, spark):
    project = new_project("examples/scalatest")
    sbt = [
        run_script("build-tool", "sbt"),
        "-batch",
        "-Dsbt.server.autostart=false",
        f"-Dspark.version={spark}",
    ]
    assert_scalatest_example_findings(project.run_stoker(*sbt, "-mem", "1536", "test"))
    forked = ["set Test / fork := true", 'set Test / javaOptions += "-Xmx1g"']
    assert_scalatest_example_findings(project.run_stoker(*sbt, *forked, "test"))


def assert_starving_suite_is_cured(result, file_name, test_prefix):
    (leak,) = (
        f for f in result.get_findings("cache-leak") if f["location"]["file"].endswith(file_name)
    )
    assert (leak["count"], "persist()" in result.get_source_line(leak)) == (8, True)
    assert leak["test"].startswith(test_prefix)


def get_outcomes(result, prefix):
    return sorted(
        test["outcome"] for test in result.report["tests"] if test["name"].startswith(prefix)
    )


@pytest.mark.slow
def test_testng_under_surefire(new_project, spark):
    project = new_project("tests/suites/testng")
    example = new_project("examples/junit").directory
    testng = "org.testng</groupId><artifactId>testng</artifactId><version>7.12.0"
    pom = (example / "pom.xml").read_text()
    project.write("pom.xml", re.sub(r"(?s)org\.junit\.jupiter.*?5\.14\.5", testng, pom))
    project.write(
        "src/test/java/shop/Spark.java", (example / "src/test/java/shop/Spark.java").read_text()
    )

    result = project.run_stoker(*build_maven_command(spark))

    assert (result.status, result.report["complete"], result.report["notes"]) == (0, True, [])
    assert_starving_suite_is_cured(result, "StarvingTest.java", "shop.StarvingTest.dailyEvents[")
    assert len(result.get_findings("cache-leak")) == 1
    assert get_outcomes(result, "shop.StarvingTest.") == ["passed"] * 9 + ["skipped"]
    assert_out_of_memory(project.run(*build_maven_command(spark)))


@pytest.mark.slow
def test_munit_specs2_and_asynchronous_scalatest_under_sbt(new_project):
    project = new_project("tests/suites/scala_runners")
    sbt = [run_script("build-tool", "sbt"), "-batch", "-Dsbt.server.autostart=false", "test"]
    prefixes = {
        "MUnitSuite.scala": "shop.MUnitSuite.",
        "Specs2Spec.scala": "shop.Specs2Spec: ",
        "AsyncSuite.scala": "shop.AsyncSuite: ",
    }

    result = project.run_stoker(*sbt)

    assert (result.status, result.report["complete"], result.report["notes"]) == (0, True, [])
    assert len(result.get_findings("cache-leak")) == len(prefixes)
    for file_name, prefix in prefixes.items():
        assert_starving_suite_is_cured(result, file_name, prefix + "daily events")
        # One test of each ends before Spark loads, and one is skipped.
        assert get_outcomes(result, prefix) == ["passed"] * 10 + ["skipped"]
    stock = project.run(*sbt)
    assert_out_of_memory(stock)
    assert "price lookup passed" not in stock.output
    assert result.output.count("price lookup passed") == len(prefixes)


def put_stoker_on_path(project):
    launcher = project.tmp / "bin/stoker"
    launcher.parent.mkdir()
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, STOKER))} "$@"\n')
    launcher.chmod(0o755)
    return {"PATH": f"{launcher.parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.slow
def test_the_documented_sbt_setting(new_project):
    project = new_project("tests/suites/ci")
    project.write("stoker.sbt", read_documented_block("build-plugins.md", "javaOptions"))
    sbt = [run_script("build-tool", "sbt"), "-batch", "-Dsbt.server.autostart=false", "test"]
    result = project.run(*sbt, env=put_stoker_on_path(project))
    leak = result.get_single_finding("cache-leak")
    assert (result.status, leak["test"]) == (0, "LeakSuite: leaks")
    assert ".cache()" in result.get_source_line(leak)


@pytest.mark.slow
def test_the_command_line_of_the_documented_ide_configuration(new_project, spark):
    project = create_junit4_project(new_project)
    list_class_path = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    project.run(
        "mvn",
        "-B",
        "-q",
        "test-compile",
        list_class_path,
        "-Dmdep.outputFile=class-path",
        f"-Dspark.version={spark}",
    )
    configuration = xml.fromstring(read_documented_block("build-plugins.md", "VM_PARAMETERS"))
    options = configuration.find(".//option[@name='VM_PARAMETERS']").get("value").split()
    agent_option = project.run(*STOKER, "agent").output.strip()
    class_path = "target/test-classes:" + (project.directory / "class-path").read_text()

    result = project.run(
        "java",
        *(agent_option if "stoker-agent.jar" in option else option for option in options),
        "-cp",
        class_path,
        "org.junit.runner.JUnitCore",
        "shop.JUnit4LeakTest",
    )

    assert_junit4_leak(result)
    assert "warning: cache-leak at" in result.output
