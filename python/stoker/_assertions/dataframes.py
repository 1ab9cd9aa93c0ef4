"""Creates small DataFrames for tests."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame

from stoker._assertions import bridge, connect, serialization

if TYPE_CHECKING:
    from pyspark.sql import SparkSession
    from pyspark.sql.types import StructType

__tracebackhide__ = True


def frame(
    spark: SparkSession, data: str | Iterable[Any], schema: StructType | str | None = None
) -> DataFrame:
    """Creates a DataFrame from a text table, or from rows and a schema.

    The rows are stored in the JVM, so reading the DataFrame starts no Python worker.
    """
    java_session = bridge.get_java_session(spark)
    if schema is None and not isinstance(data, str):
        raise ValueError("Rows in data require a schema, such as 'id int, name string'; got None.")
    schema_text = None if schema is None else serialization.serialize_schema(schema, "schema")
    data_json = serialization.serialize_table_or_rows(data, "data")
    java_dataframe = bridge.call_jvm_assertion_method(
        "createDataFrame", java_session, data_json, schema_text
    )
    if connect.is_connect_object(spark, "SparkSession"):
        return connect.copy_from_jvm(java_dataframe, spark)
    return DataFrame(java_dataframe, spark)
