<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1" time="1.220" timestamp="2027-01-04T17:23:37.793744+00:00" hostname="ci"><testcase classname="" name="test_prices" time="0.000"><error message="collection failure">test_prices.py:1: in &lt;module&gt;
    from prices import with_tax
prices.py:4: in &lt;module&gt;
    @pandas_udf("double")
     ^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/pandas/functions.py:547: in _create_pandas_udf
    return _create_udf(f, returnType, evalType)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/udf.py:84: in _create_udf
    return udf_obj._wrapped()
           ^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/udf.py:503: in _wrapped
    wrapper.returnType = self.returnType  # type: ignore[attr-defined]
                         ^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/udf.py:368: in returnType
    self._returnType_placeholder = _parse_datatype_string(self._returnType)
                                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/types.py:1950: in _parse_datatype_string
    return get_active_spark_context()._parse_ddl(s)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
/home/ci/venv/lib/python3.11/site-packages/pyspark/sql/utils.py:339: in get_active_spark_context
    raise PySparkRuntimeError(
E   pyspark.errors.exceptions.base.PySparkRuntimeError: [SESSION_OR_CONTEXT_NOT_EXISTS] SparkContext or SparkSession should be created first.</error></testcase></testsuite></testsuites>