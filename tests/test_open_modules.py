"""The guard `spark.stoker.openModules` and its finding."""

import pytest
from harness import build_maven_command, build_set_options
from test_jvm_runners import NO_OPENS

SUITE = ("examples/junit", "tests/suites/jvm_state")
TESTS = "-Dtest=ModuleAccess"
KIND = "missing-add-opens"


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_opens_packages_and_reports_a_fix_that_works_on_stock(new_project, spark):
    project = new_project(*SUITE)
    result = project.run_stoker(*build_maven_command(spark, TESTS, NO_OPENS))
    assert (result.passed, result.failed) == ({"countsRows", "collectsDate"}, {"javaLangIsClosed"})
    finding = result.get_single_finding(KIND)
    assert finding["severity"] == ("warning" if spark.startswith("3.") else "note")
    assert "sun.nio.ch" in finding["message"] and "sun.util.calendar" in finding["message"]

    instruction, _, options = finding["fix"].partition(": ")
    assert "<argLine>" in instruction
    stock = project.run(*build_maven_command(spark, TESTS, f"-DargLine={options}"))
    assert stock.passed == {"countsRows", "collectsDate"}


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_fails_as_stock_with_the_guard_off(new_project, spark):
    command = build_maven_command(spark, TESTS, NO_OPENS)
    result = new_project(*SUITE).run_stoker(
        *command, options=build_set_options(openModules="false")
    )
    assert "collectsDate" in result.failed
    assert not any("Stoker opened" in finding["message"] for finding in result.get_findings(KIND))
    if spark.startswith("3."):
        assert "cannot access class sun.nio.ch.DirectBuffer" in result.output
    else:
        assert result.passed == {"countsRows", "javaLangIsClosed"}
        assert (result.report["complete"], result.report["notes"]) == (True, [])


@pytest.mark.slow
def test_like_production_turns_the_guard_off(new_project, spark):
    isolated = "-Dsurefire.useSystemClassLoader=false"
    command = build_maven_command(spark, TESTS, NO_OPENS, isolated)
    result = new_project(*SUITE).run_stoker(*command, options=["--like-production"])
    assert (result.passed, result.failed) == ({"countsRows", "javaLangIsClosed"}, {"collectsDate"})
    assert (result.report["complete"], result.report["notes"]) == (True, [])


@pytest.mark.slow
def test_opens_nothing_with_the_options_of_the_readme_example(new_project, spark):
    result = new_project(*SUITE).run_stoker(*build_maven_command(spark, TESTS))
    assert result.passed == {"countsRows", "collectsDate", "javaLangIsClosed"}
    assert (result.get_findings(KIND), result.report["notes"]) == ([], [])
