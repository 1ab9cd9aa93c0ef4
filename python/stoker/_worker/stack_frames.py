"""Keeps Stoker's stack frames from being taken for the user's."""

from collections.abc import Callable
from types import FunctionType
from typing import Any


def mark_as_pyspark_frame(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that PySpark calls and that calls PySpark.

    PySpark's worker logs name the outermost function that it called outside its own modules.
    """
    namespace = function.__globals__ | {"__name__": "pyspark.daemon"}
    return FunctionType(function.__code__, namespace, closure=function.__closure__)
