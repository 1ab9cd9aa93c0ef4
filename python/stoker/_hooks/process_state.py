"""The state that outlives a run, because the JVM and the patches of PySpark do."""

import contextlib
from collections.abc import Iterator
from typing import Any

from stoker._fast_paths.installer import install_fast_paths
from stoker._hooks.worker_setup import WorkerSetupHooks
from stoker._jvm.connect_server import LocalConnectServer
from stoker._jvm.launcher import JvmLauncher
from stoker._jvm.restarter import JvmRestarter
from stoker._jvm.scopes import ScopeTracker
from stoker._jvm.session_restore import patch_new_session_to_mark_separate
from stoker._runtime.agent_option import override_agent_option
from stoker._runtime.import_hooks import call_after_import
from stoker._runtime.run_directory import RunDirectory, has_inherited_run


class PluginProcessState:
    def __init__(self) -> None:
        self.is_pytest_running = False
        self.scopes = ScopeTracker()
        self.launcher = JvmLauncher(
            lambda gateway: install_fast_paths(self.scopes.connect(gateway))
        )
        self.worker_hooks = WorkerSetupHooks(self.scopes)
        self._connect_server = LocalConnectServer(self.scopes, self.launcher)
        self._runs: list[RunDirectory] = []
        self._is_pyspark_patched = False

    @contextlib.contextmanager
    def create_and_activate_run_directory(self) -> Iterator[RunDirectory]:
        run = RunDirectory()
        self._runs.append(run)
        self.is_pytest_running = True
        try:
            # `stoker run` sets the option, but a JVM that a test launches must not get the agent.
            with override_agent_option(None):
                yield run
        finally:
            self.is_pytest_running = False
            run.unset_run_directory_variable()

    def join_inherited_run(self) -> RunDirectory | None:
        """Attaches a process outside pytest to `stoker run`. Returns None if Stoker is off."""
        if not self._runs and has_inherited_run():
            run = RunDirectory()
            self._runs.append(run)
            self.switch_to_run_directory(None, run)
            if run.is_enabled("enabled"):
                self.enable_agent_for_jvm_launches(run)
        return self.launcher.run

    def create_restarter(self, run: RunDirectory) -> JvmRestarter:
        return JvmRestarter(run, self.scopes, self.launcher, self._connect_server)

    def switch_to_run_directory(self, config: Any, run: RunDirectory) -> None:
        """Call once the settings of `run` are written, since a running JVM reads them now."""
        self.launcher.run = None
        self.scopes.switch_jvm_to_run(run)
        self.worker_hooks.switch_to_run_directory(config, run)
        # The first run's directory holds the set-up of running Python workers.
        for earlier_run in self._runs[1:-1]:
            earlier_run.delete()
        del self._runs[1:-1]

    def enable_agent_for_jvm_launches(self, run: RunDirectory) -> None:
        """Makes PySpark launch its JVMs with the agent, in `run`."""
        self.launcher.run = run
        if not self._is_pyspark_patched:
            self._is_pyspark_patched = True
            call_after_import("pyspark.java_gateway", self.launcher.patch_launch_gateway)
            call_after_import("pyspark.sql.session", patch_new_session_to_mark_separate)
            call_after_import("pyspark.sql.connect.session", self._connect_server.patch_pyspark)
            call_after_import("pyspark", self.worker_hooks.install_worker_configuration_hook)


PROCESS_STATE = PluginProcessState()
