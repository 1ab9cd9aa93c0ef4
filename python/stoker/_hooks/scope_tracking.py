"""Opens and closes a scope for each test, and for each fixture that outlives a test."""

from collections.abc import Generator
from typing import Any

import pytest

from stoker._hooks.crash_recovery import CrashRecoveryHooks
from stoker._jvm.error_text import format_error_with_causes
from stoker._jvm.scopes import Scope, ScopeTracker
from stoker._runtime.run_directory import RunDirectory


class ScopeTrackingHooks:
    def __init__(
        self, run: RunDirectory, scopes: ScopeTracker, crash_recovery: CrashRecoveryHooks
    ) -> None:
        self._run = run
        self._scopes = scopes
        self._crash_recovery = crash_recovery
        # The scope and request of each fixture definition that is set up.
        self._active_fixtures: dict[Any, tuple[Scope, Any]] = {}
        self._test_scope: Scope | None = None
        self._is_tearing_down = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        self._crash_recovery.tear_down_stale_fixtures(self._active_fixtures)
        self._test_scope = test_scope = self._scopes.open_scope(item.nodeid, is_test=True)
        self._is_tearing_down = False
        yield
        self._scopes.close_scope(test_scope)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        self._is_tearing_down = True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        error_text = format_error_with_causes(call.excinfo.value) if call.excinfo else ""
        self._crash_recovery.recover_crash_and_update_report(item, report, error_text)
        if self._test_scope and self._test_scope.outcome == "passed":
            self._test_scope.outcome = report.outcome
            self._test_scope.failure_text = error_text if report.failed else ""

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        # A function-scoped fixture is part of its test.
        if request.scope == "function":
            yield
            return
        name = f"{request.node.nodeid or 'session'} (fixture {fixturedef.argname})"
        scope = self._scopes.open_scope(name, is_test=False)
        self._active_fixtures[fixturedef] = (scope, request)
        if (yield).excinfo:
            scope.outcome = "failed"
        self._scopes.suspend_scope(scope)
        fixturedef.addfinalizer(self._close_test_before_fixture_teardown)

    def pytest_fixture_post_finalizer(self, fixturedef: Any, request: Any) -> None:
        scope, _ = self._active_fixtures.pop(fixturedef, (None, None))
        # No test runs after a session-scoped fixture, so its resources are not leaks.
        if scope and request.scope != "session":
            self._scopes.close_scope(scope)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self._scopes.write_sparkless_tests(self._run)

    def _close_test_before_fixture_teardown(self) -> None:
        """The last test's leaks must be checked before a fixture's teardown stops the session."""
        if self._test_scope and self._is_tearing_down:
            self._scopes.close_scope(self._test_scope)
