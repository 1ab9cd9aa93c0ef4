"""In a run's main process: validates and writes the settings, and has the report written."""

import os
import subprocess
from typing import Any

import pytest

from stoker._runtime import cli
from stoker._runtime.run_directory import SETTING_PREFIX, RunDirectory

_FAIL_ON_EXIT_STATUS = 1


class ReportHooks:
    def __init__(self, run: RunDirectory, settings: dict[str, str]) -> None:
        self._run = run
        self._summary = ""
        self._report_process: subprocess.Popen[str] | None = None
        self._properties = {"tool": "pytest", **settings}
        if run.is_owned:
            self._properties["root"] = os.getcwd()
        # Validation launches a JVM, which would take longer than a warm rerun.
        if settings and settings != {SETTING_PREFIX + "keepWarm": "true"}:
            _validate_settings(settings)
        run.write_properties(self._properties)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        self._run.write_properties({**self._properties, "workers": str(len(specs))})

    def pytest_sessionstart(self) -> None:
        # The report's JVM takes longer to start than a warm rerun takes to finish.
        if self._run.is_owned and self._run.is_enabled("keepWarm"):
            self._report_process = self._start_report_process()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        # With failOn, a run in which nothing was checked needs a report too.
        has_fail_on = self._run.get_setting("failOn") and not session.config.option.collectonly
        if not (self._run.is_owned and (has_fail_on or self._run.has_journals())):
            if self._report_process:
                cli.send_input_and_wait_for_exit(self._report_process)
            return
        is_interrupted = exitstatus == pytest.ExitCode.INTERRUPTED
        process = self._report_process or self._start_report_process()
        result = cli.send_input_and_wait_for_exit(process, f"{is_interrupted}\n")
        self._summary = result.stdout or f"stoker: Could not write the report: {result.stderr}"
        fails_run = result.stdout and result.returncode == _FAIL_ON_EXIT_STATUS
        if fails_run and exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.write(self._summary)

    def _start_report_process(self) -> subprocess.Popen[str]:
        return cli.start_cli_plugin_subcommand("report", str(self._run.path))


def _validate_settings(settings: dict[str, str]) -> None:
    result = cli.run_cli_plugin_subcommand(
        "check", *(f"{key}={value}" for key, value in settings.items())
    )
    if result.returncode:
        raise pytest.UsageError(result.stderr.strip().splitlines()[-1])
