"""Fails a test that is still blocked in Python after the JVM has cancelled its Spark work."""

import signal
import threading
from collections.abc import Generator
from types import FrameType

import pytest

# Lets the JVM record and cancel the test's jobs first.
_GRACE_PERIOD_SECONDS = 2.0


class TimeoutHooks:
    def __init__(self, timeout_seconds: int) -> None:
        self._timeout_seconds = timeout_seconds

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        """Does nothing if the suite, or pytest-timeout, has its own SIGALRM handler."""
        is_main_thread = threading.current_thread() is threading.main_thread()
        if not (is_main_thread and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL):
            yield
            return
        signal.signal(signal.SIGALRM, self._fail_test)
        signal.setitimer(signal.ITIMER_REAL, self._timeout_seconds + _GRACE_PERIOD_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def _fail_test(self, signal_number: int, frame: FrameType | None) -> None:
        __tracebackhide__ = True
        pytest.fail(f"The test exceeded spark.stoker.testTimeout={self._timeout_seconds} seconds.")
