"""Releases unreferenced Java objects in batches, where Py4J takes one round trip for each."""

import collections
import contextlib

from stoker._fast_paths.source_checksums import verify_py4j_version
from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request

SETTING = "fast.py4jReleases"

# Queued for Py4J's finalizer thread in place of an object id.
_FLUSH_MARKER = ""


def install(connection: Connection) -> None:
    from py4j.protocol import ENTRY_POINT_OBJECT_ID, GATEWAY_SERVER_OBJECT_ID, Py4JError

    verify_py4j_version()
    if getattr(connection.client, "finalizer_deque", None) is None:
        # Without pinned threads there is no finalizer thread.
        return
    stock_release = connection.client.garbage_collect_object
    pending_ids: collections.deque[str] = collections.deque()

    def release_object(object_id: str, enqueue: bool = True) -> None:
        """The finalizer thread calls this again, with `enqueue=False`, for each queued id."""
        if enqueue and SETTING in connection.enabled_settings:
            pending_ids.append(object_id)
            stock_release(_FLUSH_MARKER, enqueue)
        elif object_id != _FLUSH_MARKER:
            stock_release(object_id, enqueue)
        elif pending_ids:
            object_ids = {pending_ids.popleft() for _ in range(len(pending_ids))}
            object_ids -= {ENTRY_POINT_OBJECT_ID, GATEWAY_SERVER_OBJECT_ID}
            if connection.client.is_connected:
                with contextlib.suppress(OSError, Py4JError):
                    connection.send_request(Request.RELEASE_OBJECTS, *object_ids)

    connection.client.garbage_collect_object = release_object
