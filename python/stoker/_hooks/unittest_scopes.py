"""Opens and closes a scope for each test and class that unittest's own runner runs."""

import atexit
import functools
import inspect
from collections.abc import Callable
from typing import Any

from stoker._hooks.process_state import PROCESS_STATE
from stoker._jvm.error_text import format_error_with_causes
from stoker._jvm.restarter import JvmRestarter
from stoker._jvm.scopes import Scope
from stoker._runtime.agent_option import override_agent_option

# unittest omits the frames of a module with this name from tracebacks.
__unittest = True


def install(unittest: Any) -> None:
    tracker = _UnittestScopeTracker()
    for owner, name, wrapper in (
        (unittest.TestSuite, "run", tracker.run_suite),
        (unittest.TestSuite, "_handleClassSetUp", tracker.set_up_class),
        (unittest.TestSuite, "_tearDownPreviousClass", tracker.tear_down_previous_class),
        (unittest.TestCase, "run", tracker.run_test),
        (unittest.TestResult, "addError", tracker.record_failure),
        (unittest.TestResult, "addFailure", tracker.record_failure),
        (unittest.TestResult, "addSubTest", tracker.record_failure),
        (unittest.TestResult, "addSkip", tracker.record_skip),
        (unittest.TestResult, "addExpectedFailure", tracker.record_skip),
    ):
        _wrap_method(owner, name, wrapper)


def _wrap_method(owner: type, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` gets a function that makes the stock call, and the call's arguments in order."""
    stock_method = getattr(owner, name)
    signature = inspect.signature(stock_method)

    @functools.wraps(stock_method)
    def call_method(*args: Any, **kwargs: Any) -> Any:
        # pytest runs unittest's classes too, and has its own scopes.
        if PROCESS_STATE.is_pytest_running:
            return stock_method(*args, **kwargs)
        arguments = signature.bind(*args, **kwargs).args
        return wrapper(functools.partial(stock_method, *args, **kwargs), *arguments)

    setattr(owner, name, call_method)


class _UnittestScopeTracker:
    def __init__(self) -> None:
        self._scopes = PROCESS_STATE.scopes
        self._restarter: JvmRestarter | None = None
        self._class_scope: Scope | None = None
        self._test_scope: Scope | None = None
        self._running_test: Any = None

    def run_suite(self, run_stock: Callable[[], Any], *_: Any) -> Any:
        if self._restarter is None and (run := PROCESS_STATE.join_inherited_run()):
            self._restarter = PROCESS_STATE.create_restarter(run)
            atexit.register(self._scopes.write_sparkless_tests, run)
        # A JVM that a test launches must not get the agent.
        with override_agent_option(None):
            return run_stock()

    def set_up_class(self, run_stock: Callable[[], Any], _: Any, test: Any, result: Any) -> Any:
        if self._is_class_boundary(test, result):
            name = f"{type(test).__module__}.{type(test).__qualname__}"
            self._class_scope = self._scopes.open_scope(name, is_test=False)
        return run_stock()

    def tear_down_previous_class(
        self, run_stock: Callable[[], Any], _: Any, test: Any, result: Any
    ) -> Any:
        try:
            return run_stock()
        finally:
            if self._class_scope and self._is_class_boundary(test, result):
                self._scopes.close_scope(self._class_scope)
                self._class_scope = None

    def run_test(self, run_stock: Callable[[], Any], test: Any, *_: Any) -> Any:
        # A test case that a test runs is part of that test.
        if self._test_scope or not self._restarter:
            return run_stock()
        self._restarter.restart_if_crashed(None, "")
        self._test_scope = scope = self._scopes.open_scope(test.id(), is_test=True)
        self._running_test = test
        try:
            return run_stock()
        finally:
            self._test_scope = self._running_test = None
            self._restarter.restart_if_crashed(scope.name, scope.failure_text)
            self._scopes.close_scope(scope)

    def record_failure(self, run_stock: Callable[[], Any], _: Any, test: Any, *details: Any) -> Any:
        """The last of `details` is the error's `exc_info`, or None for a subtest that passed."""
        if self._test_scope and test is self._running_test and details and details[-1]:
            self._test_scope.outcome = "failed"
            self._test_scope.failure_text = format_error_with_causes(details[-1][1])
        return run_stock()

    def record_skip(self, run_stock: Callable[[], Any], _: Any, test: Any, *details: Any) -> Any:
        if self._test_scope and test is self._running_test:
            self._test_scope.outcome = "skipped"
        return run_stock()

    def _is_class_boundary(self, test: Any, result: Any) -> bool:
        is_tracking = self._restarter is not None and self._test_scope is None
        return is_tracking and type(test) is not getattr(result, "_previousTestClass", None)
