"""Gives Python workers pytest's interpreter, import path and coverage. See `stoker._worker`."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request
from stoker._jvm.scopes import ScopeTracker
from stoker._runtime.cli import PACKAGE_DIRECTORY, is_current_interpreter
from stoker._runtime.run_directory import RunDirectory
from stoker._worker.setup_file import WorkerSetup, write_setup

_SETTING = "workerSetup"


class WorkerSetupHooks:
    """One instance serves all the runs of a process, because workers can outlive a run."""

    # pytest's `Config`, or None under another runner.
    _config: Any
    _run: RunDirectory
    _setup_directory: Path

    def __init__(self, scopes: ScopeTracker) -> None:
        self._scopes = scopes
        self._written_setup: WorkerSetup | None = None

    def switch_to_run_directory(self, config: Any, run: RunDirectory) -> None:
        if not hasattr(self, "_setup_directory"):
            self._setup_directory = run.path / f"{os.getpid()}-workers"
        self._config, self._run = config, run
        self._refresh_worker_setup_file()

    def install_worker_configuration_hook(self, pyspark: Any) -> None:
        if not hasattr(pyspark, "SparkContext"):
            return
        stock_do_init = pyspark.SparkContext._do_init

        def initialize_context(context: Any, *args: Any, **kwargs: Any) -> None:
            stock_do_init(context, *args, **kwargs)
            connection = self._scopes.connection
            # A remote executor has neither pytest's interpreter nor its files.
            is_local = context.master.startswith("local")
            if connection and is_local and _SETTING in connection.enabled_settings:
                with _report_errors_as_setup_disabled(connection):
                    self._configure_workers(context, connection)

        pyspark.SparkContext._do_init = initialize_context

    def pytest_runtest_setup(self) -> None:
        """Collection extends `sys.path`, and can do so after a context has started."""
        self._refresh_worker_setup_file()

    def _configure_workers(self, context: Any, connection: Connection) -> None:
        stock_interpreter = shutil.which(context.pythonExec) or "python3"
        is_replaced = not is_current_interpreter(stock_interpreter)
        if is_replaced:
            if "PYSPARK_PYTHON" in os.environ:
                return
            context.pythonExec = sys.executable
        with contextlib.suppress(FileExistsError):
            self._setup_directory.mkdir()
            (self._setup_directory / "stoker").symlink_to(PACKAGE_DIRECTORY)
        self._write_setup_if_changed(
            WorkerSetup(
                journal_path=str(self._run.get_journal_path(connection.process.pid)),
                import_path=_get_import_path(),
                replaced_interpreter=stock_interpreter if is_replaced else None,
                coverage_options=_get_coverage_options(self._config),
                uses_fast_tasks="fast.workerTasks" in connection.enabled_settings,
            )
        )
        arguments = (context.pythonExec, str(self._setup_directory))
        connection.try_send_request(Request.CONFIGURE_WORKERS, *arguments)

    def _refresh_worker_setup_file(self) -> None:
        connection = self._scopes.connection
        if self._written_setup and connection:
            is_enabled = _SETTING in connection.enabled_settings
            setup = self._written_setup._replace(
                journal_path=str(self._run.get_journal_path(connection.process.pid)),
                import_path=_get_import_path() if is_enabled else [],
            )
            with _report_errors_as_setup_disabled(connection):
                self._write_setup_if_changed(setup)

    def _write_setup_if_changed(self, setup: WorkerSetup) -> None:
        if setup != self._written_setup:
            write_setup(self._setup_directory, setup)
            self._written_setup = setup


@contextlib.contextmanager
def _report_errors_as_setup_disabled(connection: Connection) -> Iterator[None]:
    """This code runs inside a test, whose mocks may have replaced file operations."""
    try:
        yield
    except Exception as error:
        connection.try_send_request(Request.REPORT_DISABLED_FAST_PATH, _SETTING, repr(error))


def _get_import_path() -> list[str]:
    """Python's import system ignores an entry that is not a `str`, such as a `Path`."""
    return [entry for entry in sys.path if isinstance(entry, str)]


def _get_coverage_options(config: Any) -> dict[str, Any] | None:
    """The `coverage.Coverage` arguments that match pytest-cov's measurement, if there is one."""
    plugin = config and config.pluginmanager.get_plugin("_cov")
    measurement = getattr(getattr(plugin, "cov_controller", None), "cov", None)
    if measurement is None:
        return None
    settings = measurement.config
    sources = [os.path.abspath(s) if os.path.exists(s) else s for s in settings.source or []]
    return {
        "data_file": os.path.abspath(settings.data_file),
        "config_file": settings.config_file or False,
        "source": sources or None,
        "branch": settings.branch,
    }
