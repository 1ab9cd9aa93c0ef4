"""Serializes Python values for the JVM without loss."""

from __future__ import annotations

import dataclasses
import datetime
import decimal
import enum
import json
import uuid
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from stoker._assertions import bridge


def is_dataframe(value: Any) -> bool:
    return hasattr(type(value), "isStreaming")


def to_java_dataframe_or_json(value: Any, parameter_name: str) -> Any:
    """Returns the Java handle of a DataFrame, or the JSON of a text table or rows."""
    if is_dataframe(value):
        return bridge.get_java_dataframe(value, parameter_name)
    return serialize_table_or_rows(value, parameter_name)


def serialize_table_or_rows(table_or_rows: str | Iterable[Any], parameter_name: str) -> str:
    """Returns a text table or rows as JSON. The JVM parses each value by its column's type."""
    if isinstance(table_or_rows, str):
        return json.dumps(table_or_rows)
    if not isinstance(table_or_rows, Iterable) or hasattr(type(table_or_rows), "keys"):
        raise TypeError(
            f"The rows in {parameter_name} must be a text table or a list, "
            f"got {type(table_or_rows).__name__}."
        )
    return json.dumps([_to_json_value(row) for row in table_or_rows])


def serialize_schema(ddl_or_type: Any, parameter_name: str) -> str:
    if isinstance(ddl_or_type, str):
        return ddl_or_type
    if not hasattr(type(ddl_or_type), "fieldNames"):
        raise TypeError(
            f"{parameter_name} must be a DDL string or a StructType, got {ddl_or_type!r}."
        )
    return str(ddl_or_type.json())


def serialize_duration(delta: datetime.timedelta) -> str:
    """Returns `delta` in the ISO 8601 format that java.time.Duration parses."""
    micros = delta // datetime.timedelta(microseconds=1)
    return f"PT{'-' if micros < 0 else ''}{abs(micros) // 10**6}.{abs(micros) % 10**6:06}S"


def _to_json_value(value: Any) -> Any:
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, tuple) and hasattr(value, "__fields__"):
        names = value.__fields__
        if len(set(names)) == len(value):
            return _to_json_value(dict(zip(names, value, strict=True)))
    if isinstance(value, (list, tuple)):
        return [_to_json_value(item) for item in value]
    if isinstance(value, Mapping):
        keys = (
            key if isinstance(key, str) else json.dumps(key) for key in map(_to_json_value, value)
        )
        return dict(zip(keys, map(_to_json_value, value.values()), strict=True))
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return serialize_duration(value)
    if isinstance(value, decimal.Decimal):
        return str(value)
    if isinstance(value, (bytes, bytearray)):
        return "0x" + value.hex()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _to_json_value(dataclasses.asdict(value))
    if type(value).__module__ == "numpy":
        return _to_json_value(value.tolist())
    raise TypeError(f"Cannot convert {value!r} of type {type(value).__name__} to a Spark value.")


def create_rdd_element_type_tagger() -> Callable[[Any], Any]:
    """Returns a converter from an RDD element to the tagged tuples of PythonRddElementCodec.

    The function is nested so that it is pickled by value: workers may not have Stoker installed.
    """

    def tag_time(time_type: str, delta: datetime.timedelta) -> tuple[str, int, int]:
        return (time_type, delta.days * 86_400 + delta.seconds, delta.microseconds * 1000)

    def tag_struct(names: Iterable[str], values: Iterable[Any]) -> tuple[str, list[str], list[Any]]:
        return ("struct", list(names), [tag_value(value) for value in values])

    def tag_value(value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str, bytes):
            return value
        if isinstance(value, decimal.Decimal):
            return value if value.is_finite() else ("atom", repr(value))
        if isinstance(value, bytearray):
            return bytes(value)
        if isinstance(value, datetime.datetime):
            aware = value.utcoffset() is not None
            epoch = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc if aware else None)
            return tag_time("INSTANT" if aware else "DATE_TIME", value - epoch)
        if isinstance(value, datetime.date):
            return tag_time("DATE", value - datetime.date(1970, 1, 1))
        if isinstance(value, datetime.timedelta):
            return tag_time("DURATION", value)
        if isinstance(value, (enum.Enum, uuid.UUID, datetime.time, complex)):
            return ("atom", repr(value))
        if isinstance(value, tuple):
            # Field names are dropped, because a Row or a named tuple equals a plain tuple.
            return tag_struct((f"_{i + 1}" for i in range(len(value))), value)
        if isinstance(value, Mapping):
            return (
                "map",
                [tag_value(key) for key in value],
                [tag_value(item) for item in value.values()],
            )
        if isinstance(value, (set, frozenset)):
            return ("set", [tag_value(item) for item in value])
        if isinstance(value, list) or type(value).__name__ == "ResultIterable":
            return ("list", [tag_value(item) for item in value])
        if type(value).__module__ == "numpy":
            return tag_value(value.tolist())
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value) if field.compare]
            class_name = type(value).__name__
            return tag_struct(
                (f"{class_name}.{n}" for n in names), (getattr(value, n) for n in names)
            )
        raise TypeError(
            f"Stoker cannot compare RDD elements of type {type(value).__name__}; "
            "map them to tuples, dicts or dataclasses first."
        )

    return tag_value
