"""Sends each Column operation's call site, for the query context of errors, at no round trip."""

import functools
import os
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

from stoker._fast_paths.source_checksums import UnsupportedCodeError, get_checksum_verified_function
from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request, encode_request

SETTING = "fast.columnOrigins"


def install(_: Connection) -> None:
    import pyspark

    # Spark 3 has no query contexts.
    if not pyspark.__version__.startswith("3."):
        _patch_column_origin_wrappers()


@functools.cache
def _patch_column_origin_wrappers() -> None:
    from pyspark.errors import utils
    from pyspark.sql import functions
    from pyspark.sql.classic.column import Column

    with_origin = get_checksum_verified_function(utils, "_with_origin", "7f1fd700")
    get_checksum_verified_function(utils, "_capture_call_site", "32f6c305")
    if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        raise UnsupportedCodeError("under IPython, PySpark names a call site by its cell")
    sender = _ColumnOriginSender()
    utils._capture_call_site = lambda depth: "\n".join(sender.list_call_sites()[:depth])
    wrapper_code = with_origin(len).__code__
    for function in (*vars(Column).values(), getattr(functions.col, "__wrapped__", None)):
        if isinstance(function, FunctionType) and function.__code__ is wrapper_code:
            # PySpark's wrapper records no origin for a callable with no `__name__`, such as a
            # partial. Changing its closure also affects a suite's `from ... import col`.
            (cell,) = function.__closure__ or ()
            operation = cell.cell_contents
            cell.cell_contents = functools.partial(
                sender.call_column_operation_with_origin, operation, with_origin(operation)
            )


class _ColumnOriginSender:
    def __init__(self) -> None:
        import pyspark.sql
        from pyspark.errors import utils

        self._sql_module, self._error_utils = pyspark.sql, utils
        self._session_class = pyspark.sql.session.SparkSession
        self._pyspark_directory = os.path.dirname(pyspark.__file__)
        self._clear_request = encode_request(Request.CLEAR_COLUMN_ORIGIN)

    def call_column_operation_with_origin(
        self,
        operation: Callable[..., Any],
        stock_wrapper: Callable[..., Any],
        /,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        __tracebackhide__ = True
        connection = Connection.latest
        java_session = self._find_java_session_for_fast_path(connection)
        if java_session is None:
            return stock_wrapper(*args, **kwargs)
        # The number of call sites to keep is a session setting, so the JVM gets all of them.
        call_sites = "\0".join(self.list_call_sites())
        connection.deferred_request = encode_request(
            Request.SET_COLUMN_ORIGIN, java_session, operation.__name__, call_sites
        )
        try:
            return operation(*args, **kwargs)
        finally:
            connection.deferred_request = self._clear_request

    def list_call_sites(self) -> list[str]:
        """`file:line` of each frame outside PySpark, innermost first."""
        call_sites = []
        frame: FrameType | None = sys._getframe(1)
        while frame:
            file_name = frame.f_code.co_filename
            if self._pyspark_directory not in file_name and file_name != __file__:
                call_sites.append(f"{file_name}:{frame.f_lineno}")
            frame = frame.f_back
        return call_sites

    def _find_java_session_for_fast_path(self, connection: Connection) -> Any:
        """The active Java session, or None where PySpark's own wrapper has to run."""
        session_class = self._session_class
        if (
            SETTING not in connection.enabled_settings
            or not connection.is_main_thread()
            or not hasattr(connection.client, "finalizer_deque")
            or self._sql_module.SparkSession is not session_class
            or type(session_class._activeSession) is not session_class
            or getattr(session_class.getActiveSession, "__module__", "") != session_class.__module__
            or session_class._should_update_active_session()
            or self._sql_module.utils.is_remote()
            or not self._error_utils.is_debugging_enabled()
        ):
            return None
        java_session = session_class._activeSession._jsparkSession
        is_in_this_jvm = getattr(java_session, "_gateway_client", None) is connection.client
        return java_session if is_in_this_jvm else None
