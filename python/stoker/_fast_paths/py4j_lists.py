"""Sends a list argument in one round trip, where Py4J takes one for each element."""

from typing import Any

from stoker._fast_paths.source_checksums import verify_py4j_version
from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request, replace_surrogates

SETTING = "fast.py4jLists"


def install(connection: Connection) -> None:
    from py4j.java_collections import ListConverter
    from py4j.java_gateway import JavaObject

    verify_py4j_version()
    unconverted_types = {JavaObject, str, int, float, bool, type(None)}

    class BatchListConverter(ListConverter):  # type: ignore[misc]
        def convert(self, items: Any, client: Any) -> Any:
            if (
                SETTING in connection.enabled_settings
                and client is connection.client
                and type(items) in (list, tuple)
                and all(type(item) in unconverted_types and _is_encodable(item) for item in items)
            ):
                return connection.send_request_through_interceptors(Request.CREATE_LIST, *items)
            return super().convert(items, client)

    # In place, because a suite adds its own converters to this list.
    converters = connection.client.converters
    for index, converter in enumerate(converters):
        if type(converter) is ListConverter or type(converter).__module__ == __name__:
            converters[index] = BatchListConverter()


def _is_encodable(item: Any) -> bool:
    """Any other item takes Py4J's own path, so that it raises Py4J's own error."""
    if type(item) is str:
        return replace_surrogates(item) == item
    return type(item) is not int or -(1 << 63) <= item < 1 << 63
