"""Detects a crashed JVM, records the crash, and restores the session in a new JVM."""

from typing import Any

from stoker._jvm.connect_server import LocalConnectServer
from stoker._jvm.connection import Connection
from stoker._jvm.launcher import JvmLauncher
from stoker._jvm.protocol import Request
from stoker._jvm.scopes import ScopeTracker
from stoker._jvm.session_restore import detach_pyspark_from_jvm, restore_spark_context_in_new_jvm
from stoker._runtime.cli import run_cli_plugin_subcommand
from stoker._runtime.run_directory import RunDirectory, append_to_journal


class JvmRestarter:
    def __init__(
        self,
        run: RunDirectory,
        scopes: ScopeTracker,
        launcher: JvmLauncher,
        connect_server: LocalConnectServer,
    ) -> None:
        self.crashed_connections: list[Connection] = []
        self._run = run
        self._scopes = scopes
        self._launcher = launcher
        self._connect_server = connect_server

    def restart_if_crashed(self, test_id: str | None, error_text: str) -> str | None:
        """Returns the cause of the crash, or None if the JVM is alive."""
        connection = self._scopes.connection
        if connection and error_text:
            # A call can fail shortly before the process exits.
            connection.try_send_request(Request.AWAIT_FATAL_ERROR, error_text)
        if connection and connection.has_crashed():
            return self._record_crash_and_restart_jvm(connection, test_id)
        return None

    def append_journal_entry(self, connection: Connection, entry: dict[str, Any]) -> None:
        append_to_journal(self._run.get_journal_path(connection.process.pid), entry)

    def _record_crash_and_restart_jvm(self, connection: Connection, test_id: str | None) -> str:
        """Records the crash and restores the session in a new JVM. Returns the crash's cause."""
        pid, status = connection.process.pid, connection.process.returncode
        exit_entry = {"status": 128 - status if status < 0 else status, "test": test_id}
        self.append_journal_entry(connection, {"exit": exit_entry})
        self.crashed_connections.append(connection)
        self._scopes.disconnect()
        cause = run_cli_plugin_subcommand("cause", str(self._run.path), str(pid)).stdout.strip()
        snapshot = self._run.read_session_snapshot(pid)
        if snapshot and snapshot["maxRestarts"] == 0:
            return cause
        connection.invalidate_handles(test_id or "an earlier test")
        crash_count = len(self.crashed_connections)
        if snapshot and crash_count > snapshot["maxRestarts"]:
            limit = f"spark.stoker.maxRestarts={snapshot['maxRestarts']}"
            note = f"The JVM died {crash_count} times and was not replaced, because {limit}."
            self.append_journal_entry(connection, {"note": note})
            return cause
        try:
            context = detach_pyspark_from_jvm()
            if context is not None and snapshot:
                launch_conf = self._launcher.last_launch_conf
                with self._connect_server.restore_clients(snapshot["contextConf"], test_id):
                    restore_spark_context_in_new_jvm(
                        context, connection.gateway, launch_conf, snapshot
                    )
        except Exception as error:
            self.append_journal_entry(
                connection, {"note": f"Stoker could not replace the JVM: {error!r}"}
            )
        return cause
