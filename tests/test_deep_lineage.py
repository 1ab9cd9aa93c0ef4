"""The stack guard, and the findings for the overflows that it does not prevent."""

import pytest
from harness import STOKER, build_maven_command, build_set_options

SUITE = "tests/suites/deep_lineage"
JUNIT_SUITE = ("examples/junit", "tests/suites/deep_lineage_junit")
# Stock's stack size with the largest frames, so that fewer iterations overflow it.
SMALL_STACK = {"SPARK_SUBMIT_OPTS": "-Xss1m -XX:TieredStopAtLevel=1"}
FIXES_BY_OVERFLOWING_TEST = {
    "test_deep_expression": "One expression is nested too deeply",
    # Spark 4 overflows in TreeNode.exists(), which traverses both plans and expressions.
    "test_deep_plan": "localCheckpoint() every few iterations",
    "test_recursion_in_a_task": "The repeated frames are not Spark's",
}
FIXES_BY_GUARDED_TEST = {
    "test_long_chain": "localCheckpoint()",
    "test_long_shuffle_chain": "localCheckpoint()",
    "test_als_with_many_iterations": "checkpointInterval iterations",
    "test_pregel_on_a_deep_graph": "spark.graphx.pregel.checkpointInterval",
}


def assert_overflow_fixes(result, severity, expected_fixes_by_test):
    """Asserts that each listed test, and no other, has one finding of `severity`."""
    findings = [f for f in result.get_findings("stack-overflow") if f["severity"] == severity]
    assert len(findings) == len(expected_fixes_by_test)
    for test_name, expected_fix in expected_fixes_by_test.items():
        (finding,) = (f for f in findings if f["test"].removesuffix("()").endswith(test_name))
        assert expected_fix in finding["fix"]


@pytest.mark.slow
def test_long_chain_passes_with_a_warning(new_project):
    result = new_project(SUITE).run_pytest("test_lineages.py::test_long_chain")

    assert (result.status, result.report["notes"]) == (0, [])
    finding = result.get_single_finding("stack-overflow")
    assert "2,000 RDDs deep" in finding["message"]
    assert "rdd.collect()" in result.get_source_line(finding)


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_only_lineages_are_guarded(new_project):
    project = new_project(SUITE)
    result = project.run_pytest(env=SMALL_STACK)

    assert result.failed == set(FIXES_BY_OVERFLOWING_TEST)
    assert_overflow_fixes(result, "warning", FIXES_BY_GUARDED_TEST)
    assert_overflow_fixes(result, "error", FIXES_BY_OVERFLOWING_TEST)
    assert result.get_findings("plan-explosion")
    assert (result.get_findings("jvm-died"), result.report["notes"]) == ([], [])

    triage_output = project.run(*STOKER, "triage", "junit.xml").output
    assert FIXES_BY_OVERFLOWING_TEST["test_deep_expression"] in triage_output
    assert FIXES_BY_OVERFLOWING_TEST["test_deep_plan"] in triage_output


@pytest.mark.slow
def test_lineages_overflow_without_the_guard(new_project):
    tests = ["test_long_chain", "test_long_shuffle_chain", "test_als_with_many_iterations"]
    result = new_project(SUITE).run_pytest(
        *(f"test_lineages.py::{test}" for test in tests),
        options=build_set_options(stackGuard="false"),
        env=SMALL_STACK,
    )

    assert result.failed == set(tests)
    assert_overflow_fixes(result, "error", dict.fromkeys(tests, "setCheckpointDir()"))
    assert result.get_findings("jvm-died") == []


@pytest.mark.slow
def test_no_warning_for_a_lineage_that_fits_the_users_stack(new_project):
    env = {"SPARK_SUBMIT_OPTS": "-Xss64m"}
    result = new_project(SUITE).run_pytest("test_lineages.py::test_long_chain", env=env)

    assert (result.passed, result.get_findings("stack-overflow")) == ({"test_long_chain"}, [])


@pytest.mark.slow
def test_junit_suite(new_project, spark):
    command = build_maven_command(spark, "-Dtest=DeepLineage")
    result = new_project(*JUNIT_SUITE).run_stoker(*command)

    assert result.passed == {"longChain"}
    assert_overflow_fixes(result, "warning", {"longChain": "localCheckpoint()"})
    assert_overflow_fixes(
        result, "error", {"deepExpression": "isin()", "infiniteRecursionInATask": "not Spark's"}
    )
    (warning,) = (f for f in result.get_findings("stack-overflow") if "longChain" in f["test"])
    assert "rdd.collect()" in result.get_source_line(warning)
