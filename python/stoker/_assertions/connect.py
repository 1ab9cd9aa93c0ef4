"""Copies data between a Spark Connect session and a classic one, in which comparisons run."""

from __future__ import annotations

import functools
import inspect
import json
import os
import pickle
import tempfile
from typing import Any

from stoker._runtime.agent_option import override_agent_option
from stoker._runtime.overrides import override_environment

# These determine how literals are parsed, and how Arrow data is laid out.
_COPIED_KEYS = ("spark.sql.session.timeZone", "spark.sql.execution.arrow.useLargeVarTypes")
_PRIVATE_JVM_CONF = {
    "spark.master": "local[2]",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
}


def is_connect_object(value: Any, type_name: str) -> bool:
    return any(
        base.__module__.startswith("pyspark.sql.connect") and base.__name__ == type_name
        for base in type(value).__mro__
    )


def is_connect_mode() -> bool:
    return "SPARK_CONNECT_MODE_ENABLED" in os.environ


def get_gateway() -> Any:
    """The JVM of a local server. A remote server is never used for a comparison."""
    import pyspark

    if not hasattr(pyspark, "SparkContext"):
        raise RuntimeError(
            "Stoker's assertions need Spark's jars: install pyspark instead of pyspark-client."
        )
    context = pyspark.SparkContext._active_spark_context
    return context._gateway if context else _launch_private_gateway()


def get_java_session(spark: Any) -> Any:
    """Returns a classic session that parses and lays out data as `spark` does."""
    gateway = get_gateway()
    root_session = gateway.jvm.org.apache.spark.sql.SparkSession.builder().getOrCreate()
    return _create_java_session(
        root_session.sparkContext().applicationId(),
        gateway,
        tuple(map(spark.conf.get, _COPIED_KEYS)),
    )


def copy_to_jvm(dataframe: Any) -> Any:
    """Collects `dataframe`, and returns a Java DataFrame with its schema and its rows in order."""
    import pyarrow

    if hasattr(type(dataframe), "_to_table"):
        table, _ = dataframe._to_table()
    else:
        client = dataframe.sparkSession.client
        table, _ = client.to_table(dataframe._plan.to_proto(client))
    utilities = get_gateway().jvm.org.apache.spark.sql.api.python.PythonSQLUtils
    with tempfile.NamedTemporaryFile(prefix="stoker-arrow-") as file:
        with pyarrow.ipc.new_stream(file.name, table.schema) as writer:
            writer.write_table(table)
        batches = utilities.readArrowStreamFromFile(file.name)
    session = get_java_session(dataframe.sparkSession)
    return utilities.toDataFrame(batches, dataframe.schema.json(), session)


def copy_from_jvm(java_dataframe: Any, spark: Any) -> Any:
    from pyspark.sql.types import StructType

    batches = java_dataframe.javaToPython().collect()
    rows = [row for batch in batches for row in pickle.loads(batch)]
    return spark.createDataFrame(
        rows, StructType.fromJson(json.loads(java_dataframe.schema().json()))
    )


@functools.lru_cache(maxsize=4)
def _create_java_session(application_id: str, gateway: Any, values: tuple[str, ...]) -> Any:
    """`application_id` keeps a stopped context's session from being reused."""
    session = gateway.jvm.org.apache.spark.sql.SparkSession.builder().getOrCreate().newSession()
    for key, value in zip(_COPIED_KEYS, values, strict=True):
        session.conf().set(key, value)
    return session


@functools.cache
def _launch_private_gateway() -> Any:
    """PySpark never learns of this JVM, so the suite can still start any session."""
    from pyspark import SparkConf, java_gateway

    conf = SparkConf(loadDefaults=False).setAll(list(_PRIVATE_JVM_CONF.items()))
    ignored_variables = (
        "SPARK_REMOTE",
        "SPARK_API_MODE",
        "PYSPARK_SUBMIT_ARGS",
        "PYSPARK_GATEWAY_PORT",
    )
    with override_agent_option(None), override_environment(**dict.fromkeys(ignored_variables)):
        return inspect.unwrap(java_gateway.launch_gateway)(conf)
