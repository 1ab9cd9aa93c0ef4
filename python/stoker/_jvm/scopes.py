"""Sends the JVM the start and end of each test and fixture."""

import itertools
import time
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request, replace_surrogates
from stoker._runtime.run_directory import RunDirectory

# Epoch seconds in January and July, at which the JVM compares its UTC offsets with Python's.
_TIME_ZONE_SAMPLE_INSTANTS = (1_705_000_000, 1_721_000_000)

# Bound early, since a test may mock the `time` module.
_read_clock = time.perf_counter

_SESSION_MODULES = {
    f"pyspark.{name}"
    for name in ("context", "core.context", "conf", "sql.conf", "sql.session", "sql.context")
} | {"pyspark.sql.connect.session", "pyspark.sql.connect.conf"}
# The effect of these is either restored with the session, or leaves no state in the JVM.
_SESSION_FUNCTIONS = {
    *("__init__", "_ensure_initialized", "getOrCreate", "getActiveSession", "active", "stop"),
    *("config", "conf", "getConf", "get", "getAll", "contains", "version", "sparkContext"),
    *("set", "setAll", "setIfMissing", "setMaster", "setAppName", "unset"),
    *("setLogLevel", "setCheckpointDir", "applicationId", "defaultParallelism", "uiWebUrl"),
}


@dataclass(eq=False)
class Scope:
    id: int
    name: str
    is_test: bool
    outcome: str = "passed"
    failure_text: str = ""
    has_created_state: bool = False
    has_created_context: bool = False
    start_time: float = field(default_factory=_read_clock)
    # To the JVM in which this scope is open.
    connection: Connection | None = None


class ScopeTracker:
    """The running scopes and the current JVM. A scope can open before a JVM exists."""

    def __init__(self) -> None:
        self.connection: Connection | None = None
        self._running_scopes: list[Scope] = []
        self._sparkless_results: list[dict[str, Any]] = []
        self._scope_ids = itertools.count()

    def connect(self, gateway: Any) -> Connection:
        # A scope that stayed open in an earlier JVM would be reported as that JVM's crash.
        for scope in reversed(self._running_scopes):
            if scope.connection:
                scope.connection.try_send_request(Request.SUSPEND_SCOPE, scope.id)
        self.connection = Connection(gateway, self._flag_scope_if_call_creates_state)
        _send_time_zone(self.connection)
        for scope in self._running_scopes:
            self._open_in_jvm(scope)
        return self.connection

    def disconnect(self) -> None:
        """For a crashed JVM. The scopes that it crashed in are not opened in the next one."""
        self.connection = None
        self._running_scopes.clear()

    def switch_jvm_to_run(self, run: RunDirectory) -> None:
        """Moves the JVM of an earlier run in this process, if there is one, to `run`."""
        connection = self.connection
        if connection and connection.try_send_request(Request.CONTINUE_IN_RUN, str(run.path)):
            _send_time_zone(connection)
            connection.fetch_enabled_settings_from_jvm()

    def open_scope(self, name: str, *, is_test: bool) -> Scope:
        scope = Scope(next(self._scope_ids), name, is_test)
        self._running_scopes.append(scope)
        self._open_in_jvm(scope)
        return scope

    def suspend_scope(self, scope: Scope) -> None:
        """For a fixture that is set up: it still owns its resources, but gets no new ones."""
        self._running_scopes.remove(scope)
        if scope.connection:
            scope.connection.try_send_request(Request.SUSPEND_SCOPE, scope.id)

    def close_scope(self, scope: Scope) -> None:
        if scope in self._running_scopes:
            self._running_scopes.remove(scope)
            if scope.is_test and not scope.connection:
                self._sparkless_results.append(_create_sparkless_result(scope))
        connection, scope.connection = scope.connection, None
        if connection:
            arguments = (scope.id, scope.outcome, scope.failure_text)
            connection.try_send_request(Request.CLOSE_SCOPE, *arguments)

    def get_running_test_name(self) -> str | None:
        """None in a fixture that outlives the test."""
        is_in_test = self._running_scopes and self._running_scopes[-1].is_test
        return self._running_scopes[-1].name if is_in_test else None

    def write_sparkless_tests(self, run: RunDirectory) -> None:
        """Call outside any test, whose mocks may have replaced file operations."""
        results, self._sparkless_results = self._sparkless_results, []
        run.write_sparkless_tests(results)

    def _open_in_jvm(self, scope: Scope) -> None:
        scope.connection = self.connection
        if self.connection:
            arguments = (scope.id, scope.name, scope.is_test)
            self.connection.try_send_request(Request.OPEN_SCOPE, *arguments)

    def _flag_scope_if_call_creates_state(self, pyspark_frame: FrameType | None) -> None:
        if not self._running_scopes:
            return
        scope = self._running_scopes[-1]
        function_name = pyspark_frame.f_code.co_name if pyspark_frame else ""
        module_name = pyspark_frame.f_globals["__name__"] if pyspark_frame else ""
        if function_name not in _SESSION_FUNCTIONS or module_name not in _SESSION_MODULES:
            scope.has_created_state = True
        elif function_name == "__init__" and "context" in module_name:
            scope.has_created_context = True


def _create_sparkless_result(scope: Scope) -> dict[str, Any]:
    """The fields of `dev.stoker.core.TestResult`. A plugin's own outcome counts as passed."""
    return {
        "name": replace_surrogates(scope.name),
        "jvm": "",
        "outcome": scope.outcome if scope.outcome in ("failed", "skipped") else "passed",
        "millis": round(1000 * (_read_clock() - scope.start_time)),
    }


def _send_time_zone(connection: Connection) -> None:
    samples = ((at, time.localtime(at).tm_gmtoff) for at in _TIME_ZONE_SAMPLE_INSTANTS)
    connection.try_send_request(Request.SET_TIME_ZONE, time.tzname[0], *itertools.chain(*samples))
