import os

import observations
import pytest

OBSERVERS = observations.list_observers(range(*map(int, os.environ["SEEDS"].split())))


@pytest.fixture(scope="module")
def results(start_session):
    results = []
    for is_enabled in (True, False):
        spark = start_session(is_enabled)
        lineage = spark.createDataFrame([(1,)])._jdf.queryExecution().toRdd().toDebugString()
        assert ("PythonRDD[" in lineage) != is_enabled
        results.append({name: observe(spark) for name, observe in OBSERVERS.items()})
        spark.stop()
    return results


@pytest.mark.parametrize("name", OBSERVERS)
def test_same(results, name):
    enabled, disabled = results
    assert enabled[name] == disabled[name]


def test_the_dataframes_include_results_and_both_kinds_of_error(results):
    dataframes = [value for name, value in results[1].items() if name.startswith("dataframe")]
    rejected = [dataframe for dataframe in dataframes if len(dataframe) == 1]
    failed = [dataframe for dataframe in dataframes if len(dataframe) == 4]
    assert rejected and failed and len(rejected) + len(failed) < len(dataframes) / 2


def test_errors_name_their_line(results):
    import pyspark

    contexts = results[0]["observe_query_contexts"]
    assert len(contexts) == 12
    assert pyspark.__version__.startswith("3.") or "observations.py:" in str(contexts[0])
