"""Assertions and test data for PySpark. Exports load lazily, so this imports no PySpark.

PYTEST_DONT_REWRITE: `stoker run` imports this package before pytest starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stoker._assertions.comparisons import Mismatch as Mismatch
    from stoker._assertions.comparisons import assert_column_equal as assert_column_equal
    from stoker._assertions.comparisons import assert_frame_equal as assert_frame_equal
    from stoker._assertions.comparisons import assert_rdd_equal as assert_rdd_equal
    from stoker._assertions.comparisons import assert_schema_equal as assert_schema_equal
    from stoker._assertions.dataframes import frame as frame
    from stoker._assertions.streams import run_stream as run_stream
    from stoker._assertions.streams import stream_input as stream_input

_MODULE_BY_EXPORT = {
    "Mismatch": "comparisons",
    "assert_column_equal": "comparisons",
    "assert_frame_equal": "comparisons",
    "assert_rdd_equal": "comparisons",
    "assert_schema_equal": "comparisons",
    "frame": "dataframes",
    "run_stream": "streams",
    "stream_input": "streams",
}

__all__ = list(_MODULE_BY_EXPORT)


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"module 'stoker' has no attribute {name!r}")
    return getattr(import_module(f"stoker._assertions.{_MODULE_BY_EXPORT[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_BY_EXPORT})
