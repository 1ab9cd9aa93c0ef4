"""The fast paths in PySpark's own process. The checks themselves are in the suite."""

import json
import re

import pytest
from harness import build_set_options

SUITE = "tests/suites/python_fast_paths"


@pytest.mark.slow
@pytest.mark.spark_versions("all")
def test_results_are_the_same_on_and_off_outside_utc(new_project):
    env = {"TZ": "America/St_Johns", "SEEDS": "0 36"}
    result = new_project(SUITE).run_pytest("test_savings.py", "test_on_and_off.py", env=env)
    assert (result.status, result.failed) == (0, set())
    assert "test_same[dataframe35]" in result.passed
    assert not [note for note in result.report["notes"] if re.search("fast[.]|failed", note)]


@pytest.mark.slow
def test_lazy_pandas_imports_pandas_only_when_used(new_project):
    options = build_set_options(fast__lazyPandas="true")
    result = new_project(SUITE).run_pytest("test_lazy_pandas.py", options=options)
    assert (result.status, result.passed) == (0, {"test_pandas_is_imported_on_first_use"})


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_by_default_the_same_call_imports_pandas_as_on_stock(new_project):
    project = new_project(SUITE)
    imports = []
    for run_pytest in (project.run_stock_pytest, project.run_pytest):
        assert run_pytest("test_import_order.py").status == 0
        imports.append(json.loads((project.directory / "imports.json").read_text()))
    expected, actual = imports
    assert actual == expected and "pandas" in expected["createDataFrame"]


@pytest.mark.slow
def test_many_more_dataframes_are_the_same_in_utc(new_project):
    result = new_project(SUITE).run_pytest(
        "test_on_and_off.py", env={"TZ": "UTC", "SEEDS": "36 300"}
    )
    assert (result.status, result.failed) == (0, set())


@pytest.mark.slow
def test_fast_paths_work_in_a_new_jvm_and_are_disabled_for_changed_code(new_project):
    result = new_project(SUITE).run_pytest("test_new_jvm.py")
    assert result.passed == {"test_fast_paths_work_in_the_new_jvm"}
    assert "StaleHandleError" in result.cases["test_an_old_column_in_a_list"][0].text
    assert "fast.callSites is disabled: pyspark.traceback_utils.first_spark_call" in result.output
