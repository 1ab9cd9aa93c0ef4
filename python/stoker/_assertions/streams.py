"""Feeds batches to a streaming query, and returns its output as batch DataFrames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame

from stoker._assertions import bridge, connect, serialization

if TYPE_CHECKING:
    from pyspark.sql import SparkSession
    from pyspark.sql.types import StructType


class StreamInput:
    """An in-memory streaming source. Pass its `frame` to the code under test."""

    def __init__(self, java_input: Any, spark: SparkSession) -> None:
        self._java_input = java_input
        self.frame = DataFrame(java_input.frame(), spark)


class StreamRun:
    """A running streaming query."""

    def __init__(self, java_run: Any, spark: SparkSession) -> None:
        self._java_run = java_run
        self._spark = spark

    def feed(self, source: StreamInput, batch: DataFrame | str | Iterable[Any]) -> DataFrame:
        """Feeds a DataFrame, a text table or rows as one batch, and returns the emitted rows.

        In complete mode that is the whole result.
        """
        data = serialization.to_java_dataframe_or_json(batch, "batch")
        return DataFrame(
            bridge.call_jvm_assertion_method("feedBatch", self._java_run, source._java_input, data),
            self._spark,
        )

    def output(self) -> DataFrame:
        """Returns all rows emitted so far; in complete mode, the latest result."""
        return DataFrame(self._java_run.output(), self._spark)


def stream_input(spark: SparkSession, schema: StructType | str) -> StreamInput:
    if connect.is_connect_object(spark, "SparkSession"):
        raise TypeError("spark is a Spark Connect session, which has no in-memory stream source.")
    java_session = bridge.get_java_session(spark)
    schema_text = serialization.serialize_schema(schema, "schema")
    return StreamInput(
        bridge.call_jvm_assertion_method("createStreamInput", java_session, schema_text), spark
    )


@contextmanager
def run_stream(stream: DataFrame, mode: str = "append") -> Iterator[StreamRun]:
    """Runs a streaming DataFrame in append, update or complete mode until the block ends."""
    java_run = bridge.call_jvm_assertion_method(
        "startStream", bridge.get_java_dataframe(stream, "stream"), mode
    )
    try:
        yield StreamRun(java_run, stream.sparkSession)
    finally:
        java_run.close()
