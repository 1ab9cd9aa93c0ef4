"""Wakes the accumulator server in `stop()`, which would wait up to a second for its next poll."""

import contextlib
import functools
import socket
from typing import Any

from stoker._fast_paths.source_checksums import get_checksum_verified_function
from stoker._jvm.connection import Connection

SETTING = "fast.pythonStop"


def install(_: Connection) -> None:
    _patch_accumulator_server_shutdown()


@functools.cache
def _patch_accumulator_server_shutdown() -> None:
    from pyspark import accumulators

    server_class = (
        getattr(accumulators, "AccumulatorTCPServer", None) or accumulators.AccumulatorServer
    )
    stock_shutdown = get_checksum_verified_function(
        server_class, "shutdown", "0828b00e", "88347d9d"
    )
    stock_finish_request = server_class.finish_request

    def finish_request(self: Any, request: socket.socket, address: Any) -> None:
        self._stoker_request = request
        try:
            stock_finish_request(self, request, address)
        except Exception:
            # The handler raises when `shutdown` ends its input.
            if not self.server_shutdown:
                raise

    # No update is lost: a job ends only after the server has acknowledged its updates.
    def shutdown(self: Any) -> None:
        if SETTING in Connection.latest.enabled_settings:
            self.server_shutdown = self._BaseServer__shutdown_request = True
            for polled_socket in (getattr(self, "_stoker_request", self.socket), self.socket):
                with contextlib.suppress(OSError):
                    polled_socket.shutdown(socket.SHUT_RD)
        stock_shutdown(self)

    server_class.finish_request, server_class.shutdown = finish_request, shutdown
