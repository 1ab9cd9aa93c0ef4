"""Stops PySpark importing pandas, which takes half a second, only to check an argument's type."""

import builtins
import functools
import importlib
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from stoker._fast_paths.source_checksums import get_checksum_verified_function
from stoker._jvm.connection import Connection

SETTING = "fast.lazyPandas"


def install(_: Connection) -> None:
    _patch_pandas_and_numpy_imports()


@functools.cache
def _patch_pandas_and_numpy_imports() -> None:
    import pyspark
    from pyspark.sql import SparkSession, types

    stock_create_dataframe = get_checksum_verified_function(
        SparkSession, "createDataFrame", "4d734fde", "cfa6acde", "925404a3"
    )
    SparkSession.createDataFrame = _copy_function_with_lazy_imports(stock_create_dataframe)
    if not pyspark.__version__.startswith("3."):
        for converter in (types.NumpyScalarConverter, types.NumpyArrayConverter):
            converter.can_convert = _restrict_converter_to_numpy_values(converter.can_convert)
        # Stock's converters import `pyspark.testing`, so a suite can use it without an import.
        vars(pyspark).setdefault("__getattr__", _import_testing_on_access)


def _copy_function_with_lazy_imports(function: FunctionType) -> FunctionType:
    """A wrapper would not do, because PySpark takes the caller's frame for the user's line."""
    module = function.__globals__
    stock_builtins = module["__builtins__"]
    module["__builtins__"] = vars(builtins) | {"__import__": _import_unless_data_is_list}
    try:
        copy = FunctionType(
            function.__code__, module, None, function.__defaults__, function.__closure__
        )
    finally:
        module["__builtins__"] = stock_builtins
    functools.update_wrapper(copy, function)
    return copy


def _import_unless_data_is_list(name: str, *args: Any) -> Any:
    """`createDataFrame` imports these modules to check whether `data` has one of their types."""
    if (
        name in ("pandas", "pyarrow")
        and SETTING in Connection.latest.enabled_settings
        and type(sys._getframe(1).f_locals["data"]) in (list, tuple)
    ):
        raise ImportError(name)
    return builtins.__import__(name, *args)


def _restrict_converter_to_numpy_values(
    stock_can_convert: Callable[[Any, Any], bool],
) -> Callable[[Any, Any], bool]:
    def can_convert(converter: Any, value: Any) -> bool:
        numpy = sys.modules.get("numpy")
        is_numpy_value = numpy is not None and isinstance(value, (numpy.generic, numpy.ndarray))
        if not is_numpy_value and SETTING in Connection.latest.enabled_settings:
            return False
        return stock_can_convert(converter, value)

    return can_convert


def _import_testing_on_access(name: str) -> Any:
    if name != "testing":
        raise AttributeError(f"module 'pyspark' has no attribute {name!r}")
    return importlib.import_module("pyspark.testing")
