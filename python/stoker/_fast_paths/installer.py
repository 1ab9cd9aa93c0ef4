"""Installs each fast path when its setting is first on."""

from stoker._fast_paths import (
    call_sites,
    column_origins,
    lazy_pandas,
    local_rows,
    py4j_lists,
    py4j_lookups,
    py4j_releases,
    python_stop,
)
from stoker._fast_paths.source_checksums import UnsupportedCodeError
from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request

# Each has a `SETTING` and an `install(connection)`.
_FAST_PATHS = (
    local_rows,
    py4j_lookups,
    py4j_lists,
    py4j_releases,
    call_sites,
    column_origins,
    lazy_pandas,
    python_stop,
)


def install_fast_paths(connection: Connection) -> None:
    """Call once for each JVM, including one that replaces a crashed JVM."""
    pending = list(_FAST_PATHS)

    def install_enabled_fast_paths() -> None:
        for fast_path in [p for p in pending if p.SETTING in connection.enabled_settings]:
            pending.remove(fast_path)
            try:
                fast_path.install(connection)
            except (UnsupportedCodeError, AttributeError, ImportError) as error:
                arguments = (fast_path.SETTING, str(error))
                connection.send_request(Request.REPORT_DISABLED_FAST_PATH, *arguments)

    connection.on_settings_loaded = install_enabled_fast_paths
    connection.fetch_enabled_settings_from_jvm()
