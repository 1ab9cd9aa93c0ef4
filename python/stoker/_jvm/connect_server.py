"""Spark Connect's local server, which is a classic context in the JVM that PySpark launched."""

import contextlib
import functools
import os
import socket
import sys
import weakref
from collections.abc import Iterator
from typing import IO, Any

from stoker._jvm.connection import Connection, StaleHandleError
from stoker._jvm.launcher import JvmLauncher, has_local_connect_server
from stoker._jvm.protocol import Request
from stoker._jvm.scopes import ScopeTracker
from stoker._runtime.overrides import override_environment
from stoker._runtime.run_directory import RunDirectory, append_to_journal, try_lock_file

_PORT_KEY = "spark.connect.grpc.binding.port"
_DEFAULT_PORT = 15002
_REQUEST_FACTORIES = (
    "_execute_plan_request_with_metadata",
    "_analyze_plan_request_with_metadata",
    "_config_request_with_metadata",
)


class LocalConnectServer:
    def __init__(self, scopes: ScopeTracker, launcher: JvmLauncher) -> None:
        self._scopes = scopes
        self._launcher = launcher
        self._port_lock: IO[str] | None = None
        self._replacement_port: int | None = None
        self._endpoint: str | None = None
        # Each client of the server, with the settings that it changed and the test that did so.
        self._operations_by_client: weakref.WeakKeyDictionary[Any, list[tuple[str | None, Any]]] = (
            weakref.WeakKeyDictionary()
        )

    def patch_pyspark(self, session_module: Any) -> None:
        """`session_module` is `pyspark.sql.connect.session`."""
        core = sys.modules["pyspark.sql.connect.client.core"]
        retries = sys.modules.get("pyspark.sql.connect.client.retries", core)
        self._patch_server_start(session_module.SparkSession)
        self._patch_default_port(getattr(core, "DefaultChannelBuilder", core.ChannelBuilder))
        for name in _REQUEST_FACTORIES:
            self._patch_request_factory(core.SparkConnectClient, name)
        self._patch_config_request(core.SparkConnectClient)
        _patch_retries_to_stop_after_crash(retries.AttemptManager)

    @contextlib.contextmanager
    def restore_clients(self, context_conf: dict[str, str], test_id: str | None) -> Iterator[None]:
        """Wraps the start of a crashed context's replacement. Drops what `test_id` had set."""
        if not has_local_connect_server() or not self._endpoint:
            yield
            return
        context_conf[_PORT_KEY] = self._endpoint.rpartition(":")[2]
        with override_environment(SPARK_REMOTE=None, SPARK_CONNECT_MODE_ENABLED=None):
            yield
        for client, operations in list(self._operations_by_client.items()):
            if client.is_closed:
                continue
            client._server_session_id = None
            self._operations_by_client[client] = []
            for setting_test_id, operation in operations:
                if setting_test_id is None or setting_test_id != test_id:
                    client.config(operation)

    def _patch_server_start(self, session_class: Any) -> None:
        stock_start = session_class._start_connect_server

        def start_connect_server(master: str, options: dict[str, Any]) -> None:
            run = self._launcher.run
            self._endpoint = self._replacement_port = None
            has_own_port = _PORT_KEY in options or "SPARK_TESTING" in os.environ
            if run and not has_own_port and not self._try_reserve_default_port(run):
                self._replacement_port = _bind_loopback_port(0)
                options[_PORT_KEY] = str(self._replacement_port)
            stock_start(master, options)
            if run and self._replacement_port and (connection := self._scopes.connection):
                options.pop(_PORT_KEY, None)
                note = f"Port {_DEFAULT_PORT} was in use, so a Connect server got another."
                append_to_journal(run.get_journal_path(connection.process.pid), {"note": note})

        session_class._start_connect_server = staticmethod(start_connect_server)

    def _try_reserve_default_port(self, run: RunDirectory) -> bool:
        """The lock decides between xdist workers that find the port free at the same time."""
        self._port_lock = (run.path / "connect-port.lock").open("w")
        try:
            return try_lock_file(self._port_lock) and bool(_bind_loopback_port(_DEFAULT_PORT))
        except OSError:
            return False

    def _patch_default_port(self, channel_builder_class: Any) -> None:
        stock_default_port = channel_builder_class.default_port

        def get_default_port() -> Any:
            is_running = has_local_connect_server()
            return (is_running and self._replacement_port) or stock_default_port()

        channel_builder_class.default_port = staticmethod(get_default_port)

    def _patch_request_factory(self, client_class: Any, name: str) -> None:
        stock_factory = getattr(client_class, name)

        @functools.wraps(stock_factory)
        def create_request(client: Any, *args: Any, **kwargs: Any) -> Any:
            if connection := self._scopes.connection:
                self._register_if_local(client)
                _send_call_site(connection)
            elif run := self._launcher.run:
                run.mark_remote_connect_server()
            return stock_factory(client, *args, **kwargs)

        setattr(client_class, name, create_request)

    def _register_if_local(self, client: Any) -> None:
        """PySpark connects to its local server right after it has started it."""
        if has_local_connect_server():
            self._endpoint = self._endpoint or client._builder.endpoint
            if client._builder.endpoint == self._endpoint:
                self._operations_by_client.setdefault(client, [])

    def _patch_config_request(self, client_class: Any) -> None:
        stock_config = client_class.config

        @functools.wraps(stock_config)
        def send_config_request(client: Any, operation: Any) -> Any:
            result = stock_config(client, operation)
            is_change = operation.WhichOneof("op_type") in ("set", "unset")
            if is_change and client in self._operations_by_client:
                test_id = self._scopes.get_running_test_name()
                self._operations_by_client[client].append((test_id, operation))
            return result

        client_class.config = send_config_request


def _send_call_site(connection: Connection) -> None:
    """A gRPC request has no field for the user's line, so Py4J carries it ahead of the request."""
    from py4j.protocol import Py4JError

    if connection.process.poll() is None and connection.client.is_connected:
        with contextlib.suppress(OSError, Py4JError, StaleHandleError):
            connection.send_request_through_interceptors(Request.PING)


def _patch_retries_to_stop_after_crash(attempt_class: Any) -> None:
    """The client would retry an unavailable server for ten minutes."""
    stock_exit = attempt_class.__exit__

    def exit_attempt(attempt: Any, *error_info: Any) -> Any:
        connection = getattr(Connection, "latest", None)
        is_local = has_local_connect_server()
        if error_info[0] and is_local and connection and connection.process.poll() is not None:
            return False
        return stock_exit(attempt, *error_info)

    attempt_class.__exit__ = exit_attempt


def _bind_loopback_port(port: int) -> int:
    """Returns the port, or a free one for 0, and releases it again."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))
        return int(probe.getsockname()[1])
