"""Assertions on DataFrames, columns, schemas and RDDs. The comparison runs in the JVM."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any, TypedDict

from stoker._assertions import bridge, serialization, terminal

if TYPE_CHECKING:
    from pyspark import RDD
    from pyspark.sql import DataFrame
    from pyspark.sql.types import StructType
    from typing_extensions import Unpack

__tracebackhide__ = True


class Options(TypedDict, total=False):
    """By default row order, nullability and metadata are ignored, and there is no tolerance."""

    check_row_order: bool
    check_nullability: bool
    check_metadata: bool
    ignore_column_order: bool
    ignore_array_order: bool
    ignore_columns: str | Sequence[str]
    key: str | Sequence[str]
    atol: float
    rtol: float
    time_tolerance: timedelta
    max_rows: int


class Mismatch(AssertionError):
    """A failed assertion. `actual` and `expected` hold both sides as text, one row per line."""

    # Tracebacks and pickles use the public name, stoker.Mismatch.
    __module__ = "stoker"

    def __init__(self, message: str, actual: str = "", expected: str = "") -> None:
        super().__init__(message)
        self.actual = actual
        self.expected = expected


def assert_frame_equal(
    actual: DataFrame, expected: DataFrame | str | Iterable[Any], **options: Unpack[Options]
) -> None:
    """Asserts that a DataFrame equals another, a text table or a list of rows.

    A table or rows take their types from `actual`.
    """
    java_dataframe = bridge.get_java_dataframe(actual, "actual")
    _compare_in_jvm_and_raise_mismatch(
        "compareDataFrames",
        java_dataframe,
        serialization.to_java_dataframe_or_json(expected, "expected"),
        options=options,
    )


def assert_column_equal(
    frame: DataFrame, actual: str, expected: str, **options: Unpack[Options]
) -> None:
    """Asserts that two columns of one DataFrame are equal in every row."""
    if not isinstance(actual, str) or not isinstance(expected, str):
        raise TypeError(
            f"actual and expected must be column names (str), got {actual!r} and {expected!r}."
        )
    java_dataframe = bridge.get_java_dataframe(frame, "frame")
    _compare_in_jvm_and_raise_mismatch(
        "compareColumns", java_dataframe, actual, expected, options=options
    )


def assert_schema_equal(
    actual: DataFrame | StructType | str,
    expected: DataFrame | StructType | str,
    **options: Unpack[Options],
) -> None:
    """Asserts that two schemas are equal. Each is a StructType, a DDL string or a DataFrame."""
    schemas = _serialize_schema_of(actual, "actual"), _serialize_schema_of(expected, "expected")
    _compare_in_jvm_and_raise_mismatch("compareSchemas", *schemas, options=options)


def assert_rdd_equal(
    actual: RDD[Any], expected: RDD[Any] | Iterable[Any], **options: Unpack[Options]
) -> None:
    """Asserts that an RDD has the same elements as another, or as a list."""
    if not hasattr(type(actual), "_to_java_object_rdd"):
        raise TypeError(f"actual must be a PySpark RDD, got {type(actual).__name__}.")
    if isinstance(expected, Iterable):
        expected = actual.context.parallelize(list(expected), 1)
    tag_element = serialization.create_rdd_element_type_tagger()
    java_rdds = (rdd.map(tag_element)._to_java_object_rdd() for rdd in (actual, expected))
    _compare_in_jvm_and_raise_mismatch("compareRdds", *java_rdds, options=options)


def _serialize_schema_of(value: Any, parameter_name: str) -> str:
    schema = value.schema if serialization.is_dataframe(value) else value
    return serialization.serialize_schema(schema, parameter_name)


def _compare_in_jvm_and_raise_mismatch(method_name: str, *arguments: Any, options: Options) -> None:
    json_options = {name: _serialize_option(name, value) for name, value in options.items()}
    json_options["terminal"] = terminal.get_width_and_color()
    difference = bridge.call_jvm_assertion_method(method_name, *arguments, json.dumps(json_options))
    if difference is not None:
        raise Mismatch(**difference)


def _serialize_option(name: str, value: Any) -> Any:
    if name not in Options.__annotations__:
        closest = difflib.get_close_matches(name.lower(), Options.__annotations__, 1, 0)[0]
        raise TypeError(f"Unknown option {name!r}; the closest match is {closest!r}.")
    if name in ("ignore_columns", "key"):
        paths = (
            list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        )
        if all(isinstance(path, str) for path in paths):
            return paths
    elif name == "time_tolerance":
        if isinstance(value, timedelta):
            return serialization.serialize_duration(value)
    elif name in ("atol", "rtol"):
        if isinstance(value, (Real, Decimal)):
            return float(value)
    elif type(value) is (int if name == "max_rows" else bool):
        return value
    expected_type = Options.__annotations__[name].__forward_arg__
    raise TypeError(f"Option {name} must be of type {expected_type}, got {value!r}.")
