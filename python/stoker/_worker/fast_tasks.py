"""`fast.workerTasks`: PySpark's daemon with less latency per task. It runs in Python workers."""

import gc
import socket
from typing import Any

from stoker._runtime.import_hooks import call_after_import
from stoker._worker.stack_frames import mark_as_pyspark_frame


def run_fast_daemon() -> None:
    # The daemon collects garbage after each task, and frozen objects are not scanned. They are
    # never collected either, so the heap is frozen only before any user code has run.
    call_after_import("pyspark.worker", lambda _: gc.freeze())
    from pyspark import daemon

    stock_worker = daemon.worker

    @mark_as_pyspark_frame
    def run_task(connection: socket.socket, *args: Any) -> Any:
        if connection.family != socket.AF_UNIX:
            # Otherwise a task's last few bytes can wait for the JVM's delayed acknowledgement.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return stock_worker(connection, *args)

    daemon.worker = run_task
    daemon.manager()
