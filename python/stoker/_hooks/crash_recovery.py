"""Corrects pytest's reports and fixtures after a crash, so that it fails only one test."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import pytest

from stoker._jvm.restarter import JvmRestarter
from stoker._jvm.scopes import Scope
from stoker._runtime.overrides import override_attribute

_MAX_ERROR_LENGTH = 2000


class CrashRecoveryHooks:
    def __init__(self, restarter: JvmRestarter) -> None:
        self._restarter = restarter
        self._crashed_item: pytest.Item | None = None

    def tear_down_stale_fixtures(self, active_fixtures: dict[Any, tuple[Scope, Any]]) -> None:
        """Tears down the fixtures whose state was lost, so that pytest sets them up again."""
        self._restarter.restart_if_crashed(None, "")
        for fixture, (scope, request) in reversed(list(active_fixtures.items())):
            is_lost = scope.connection in self._restarter.crashed_connections and (
                scope.has_created_state or scope.outcome == "failed"
            )
            if is_lost and fixture.cached_result is not None:
                with (
                    contextlib.suppress(Exception),
                    _suppress_shared_session_stop(not scope.has_created_context),
                ):
                    fixture.finish(request)
        self._clear_stale_handle_errors()

    def recover_crash_and_update_report(
        self, item: pytest.Item, report: pytest.TestReport, error_text: str
    ) -> None:
        """After each phase of a test: replaces a crashed JVM, and corrects `report`."""
        cause = self._restarter.restart_if_crashed(item.nodeid, error_text)
        if cause is not None:
            self._crashed_item = item
            if report.failed:
                error = getattr(report.longrepr, "reprcrash", None) or report.longrepr
                report.longrepr = f"{cause}\n\nThe test raised:\n{str(error)[:_MAX_ERROR_LENGTH]}"
        elif item is self._crashed_item:
            if report.failed and report.when == "teardown" and "StaleHandleError" in error_text:
                # The resources that the teardown releases no longer exist.
                report.outcome, report.longrepr = "passed", None
        elif self._restarter.crashed_connections:
            self._fail_and_record_stale_handle_use(item, report, error_text)
        self._clear_stale_handle_errors()

    def _fail_and_record_stale_handle_use(
        self, item: pytest.Item, report: pytest.TestReport, error_text: str
    ) -> None:
        for connection in self._restarter.crashed_connections:
            if connection.last_stale_error and not report.failed:
                # The test caught the error or was marked xfail, so its outcome is not valid.
                report.outcome = "failed"
                report.longrepr = f"StaleHandleError: {connection.last_stale_error}"
                vars(report).pop("wasxfail", None)
        for connection in self._restarter.crashed_connections if report.failed else []:
            used_handle = bool(connection.last_stale_error)
            failure = {"test": item.nodeid, "error": error_text, "usedHandle": used_handle}
            self._restarter.append_journal_entry(connection, {"laterFailure": failure})

    def _clear_stale_handle_errors(self) -> None:
        for connection in self._restarter.crashed_connections:
            connection.last_stale_error = None


@contextlib.contextmanager
def _suppress_shared_session_stop(is_session_shared: bool) -> Iterator[None]:
    """A fixture that got its session from `getOrCreate()` must not stop it for other fixtures."""
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    stoppable_types = [SparkContext, SparkSession]
    if connect_module := sys.modules.get("pyspark.sql.connect.session"):
        stoppable_types.append(connect_module.SparkSession)
    with contextlib.ExitStack() as patches:
        for stoppable_type in stoppable_types if is_session_shared else []:
            patches.enter_context(override_attribute(stoppable_type, "stop", lambda self: None))
        yield
