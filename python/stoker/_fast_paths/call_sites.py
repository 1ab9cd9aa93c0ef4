"""Finds an action's call site without reading the source line of every frame on the stack."""

import functools
import os
import sys
from types import FrameType
from typing import Any

from stoker._fast_paths.source_checksums import get_checksum_verified_function
from stoker._jvm.connection import Connection

SETTING = "fast.callSites"


def install(_: Connection) -> None:
    _patch_first_spark_call()


@functools.cache
def _patch_first_spark_call() -> None:
    from pyspark import traceback_utils

    stock_first_spark_call = get_checksum_verified_function(
        traceback_utils, "first_spark_call", "ab21af5f"
    )
    pyspark_directory = os.path.dirname(stock_first_spark_call.__code__.co_filename)

    def first_spark_call() -> Any:
        outermost_pyspark_frame = None
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if frame.f_code.co_filename.startswith(pyspark_directory):
                outermost_pyspark_frame = frame
            frame = frame.f_back
        if (
            SETTING not in Connection.latest.enabled_settings
            or not outermost_pyspark_frame
            or not (user_frame := outermost_pyspark_frame.f_back)
        ):
            return stock_first_spark_call()
        return traceback_utils.CallSite(
            outermost_pyspark_frame.f_code.co_name,
            user_frame.f_code.co_filename,
            user_frame.f_lineno,
        )

    traceback_utils.first_spark_call = first_spark_call
