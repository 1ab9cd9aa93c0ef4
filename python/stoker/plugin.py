"""The pytest plugin, which registers the hook classes. It launches no JVM until a test does."""

import contextlib
from typing import Any

import pytest

from stoker._assertions import terminal
from stoker._hooks import options
from stoker._hooks.crash_recovery import CrashRecoveryHooks
from stoker._hooks.process_state import PROCESS_STATE
from stoker._hooks.readable_errors import ReadableErrorHooks
from stoker._hooks.reporting import ReportHooks
from stoker._hooks.scope_tracking import ScopeTrackingHooks
from stoker._hooks.spark_fixture import register_spark_fixture
from stoker._hooks.timeouts import TimeoutHooks
from stoker._runtime.run_directory import RunDirectory


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_options(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    """Runs before any conftest, because a conftest can start Spark when it is imported."""
    options.declare_ini_keys(early_config, parser)
    _activate_run_and_register_hooks(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    """Covers the case that this plugin was loaded after `pytest_load_initial_conftests`."""
    _activate_run_and_register_hooks(config, config.option)


def _activate_run_and_register_hooks(config: pytest.Config, arguments: Any) -> None:
    # A pytest run that a test starts in this process is part of that test.
    if PROCESS_STATE.is_pytest_running:
        return
    cleanup = contextlib.ExitStack()
    config.add_cleanup(cleanup.close)
    run = cleanup.enter_context(PROCESS_STATE.create_and_activate_run_directory())
    plugins = config.pluginmanager
    if cleanup.enter_context(run.try_lock_as_main_process()):
        settings = options.read_stoker_settings(config, arguments)
        plugins.register(ReportHooks(run, settings), "stoker-report")
    PROCESS_STATE.switch_to_run_directory(config, run)
    plugins.register(terminal)
    fixture_hooks = register_spark_fixture(config, options.read_ini_settings(config))
    if run.is_enabled("enabled"):
        _enable_agent_and_register_hooks(config, run)
    else:
        # Stoker's own fixture and markers need the agent even then.
        fixture_hooks.on_agent_needed = lambda: _enable_agent_and_register_hooks(config, run)


def _enable_agent_and_register_hooks(config: pytest.Config, run: RunDirectory) -> None:
    PROCESS_STATE.enable_agent_for_jvm_launches(run)
    plugins, scopes = config.pluginmanager, PROCESS_STATE.scopes
    crash_recovery = CrashRecoveryHooks(PROCESS_STATE.create_restarter(run))
    plugins.register(ScopeTrackingHooks(run, scopes, crash_recovery), "stoker-scopes")
    plugins.register(PROCESS_STATE.worker_hooks, "stoker-workers")
    if timeout_seconds := int(run.get_setting("testTimeout")):
        plugins.register(TimeoutHooks(timeout_seconds), "stoker-timeouts")
    if run.is_enabled("readableErrors"):
        plugins.register(ReadableErrorHooks(), "stoker-errors")
