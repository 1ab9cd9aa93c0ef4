"""Shows a Spark error as its class, its message and the user's line. `--full-trace` shows all."""

import re
from collections.abc import Generator
from typing import Any

import pytest

_SPARK_PACKAGES = ("pyspark", "py4j")
_JAVA_FRAME = re.compile(r"(E\s*)?\s+(at \S+\(.*\)|\.\.\. \d+ more|Suppressed: .*)\s*$")
_QUERY_CONTEXT_LOG = re.compile(r'^\{"ts": .*"logger": "\w+QueryContextLogger".*\n?', re.MULTILINE)
# These errors are diagnosed from their Java frames.
_RESOURCE_ERROR = re.compile("OutOfMemoryError|StackOverflowError")


class ReadableErrorHooks:
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        if not (call.excinfo and _is_spark_error(call.excinfo)) or item.config.option.fulltrace:
            yield
            return
        with pytest.MonkeyPatch.context() as patch:
            for module in (entry.frame.f_globals for entry in call.excinfo.traceback):
                if module.get("__name__", "").partition(".")[0] in (*_SPARK_PACKAGES, "stoker"):
                    patch.setitem(module, "__tracebackhide__", _is_spark_error)
            report = (yield).get_result()
        if hasattr(report.longrepr, "chain"):
            _remove_java_frames(report.longrepr)
            sections = ((name, _QUERY_CONTEXT_LOG.sub("", text)) for name, text in report.sections)
            report.sections = [(name, text) for name, text in sections if text.strip()]


def _is_spark_error(excinfo: pytest.ExceptionInfo[BaseException] | None) -> bool:
    return excinfo is not None and excinfo.type.__module__.partition(".")[0] in _SPARK_PACKAGES


def _remove_java_frames(longrepr: Any) -> None:
    entry = longrepr.reprtraceback.reprentries[-1]
    if not _RESOURCE_ERROR.search("\n".join(entry.lines)):
        entry.lines = _drop_java_frame_lines(entry.lines)
        if crash := longrepr.reprcrash:
            crash.message = "\n".join(_drop_java_frame_lines(crash.message.splitlines()))


def _drop_java_frame_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if not _JAVA_FRAME.match(line)]
