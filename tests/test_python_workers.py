"""The worker set-up supplies only what would fail a task on stock Spark, and reports it."""

import pytest
from harness import build_set_options

SUITE = "tests/suites/workers"
UNSHIPPED_TEST = "test_function_from_a_namespace_package"


@pytest.mark.spark_versions("newest")
def test_only_the_unshipped_package_is_supplied_and_reported(new_project):
    result = new_project(SUITE).run_pytest()
    assert (result.status, UNSHIPPED_TEST in result.passed) == (0, True)
    finding = result.get_single_finding("python-worker-setup")
    assert finding["test"].endswith(UNSHIPPED_TEST) and "module shop_rules" in finding["message"]


@pytest.mark.slow
def test_stock_spark_fails_only_on_the_unshipped_package(new_project):
    assert new_project(SUITE).run_stock_pytest().failed == {UNSHIPPED_TEST}


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--like-production"], build_set_options(workerSetup="false")])
def test_the_unshipped_package_fails_with_the_setup_off(new_project, options):
    result = new_project(SUITE).run_pytest("tests/test_unshipped_package.py", options=options)
    assert result.failed == {UNSHIPPED_TEST} and result.get_findings("python-worker-setup") == []
    assert "No module named 'shop_rules'" in result.output
