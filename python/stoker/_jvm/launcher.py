"""Launches PySpark's JVM with the agent, or connects to a warm JVM."""

import functools
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any

from stoker._jvm.fast_launch import patch_pyspark_for_fast_launch
from stoker._jvm.launch_inputs import compute_launch_inputs, is_jvm_setting
from stoker._jvm.protocol import jvm_supports_stoker_requests
from stoker._jvm.warm import NonChildProcess, NoWarmJvmError, WarmJvmSlot
from stoker._runtime.agent_option import override_agent_option
from stoker._runtime.cli import JAR_DIRECTORY, is_current_interpreter
from stoker._runtime.overrides import override_environment
from stoker._runtime.run_directory import RunDirectory, append_to_journal


class JvmLauncher:
    """Replaces PySpark's `launch_gateway`, which every way of creating a session calls."""

    def __init__(self, on_connected: Callable[[Any], None]) -> None:
        """`on_connected` gets the gateway of each JVM that accepts Stoker's requests."""
        # None means that the JVM is launched as on stock Spark.
        self.run: RunDirectory | None = None
        self.last_launch_conf: list[tuple[str, str]] = []
        self._on_connected = on_connected
        self._stock_launch_gateway: Any = None
        self._warm_slot: WarmJvmSlot | None = None

    def patch_launch_gateway(self, java_gateway: Any) -> None:
        self._stock_launch_gateway = java_gateway.launch_gateway

        @functools.wraps(java_gateway.launch_gateway)
        def launch_gateway(conf: Any = None, popen_kwargs: dict[str, Any] | None = None) -> Any:
            return self._launch_or_reuse_jvm_gateway(conf, popen_kwargs)

        for name in ("pyspark.java_gateway", "pyspark.context", "pyspark.core.context"):
            module: Any = sys.modules.get(name)
            if hasattr(module, "launch_gateway"):
                module.launch_gateway = launch_gateway

    def _launch_or_reuse_jvm_gateway(self, conf: Any, popen_kwargs: dict[str, Any] | None) -> Any:
        run = self.run
        if run is None:
            return self._stock_launch_gateway(conf, popen_kwargs)
        run.write_properties_if_absent()
        self.last_launch_conf = list(conf.getAll()) if conf else []
        warm_status = ""
        if not run.is_enabled("keepWarm") or "PYSPARK_GATEWAY_PORT" in os.environ:
            gateway = self._launch_jvm_with_agent(run, conf, popen_kwargs)
        elif (slot := self._get_warm_slot()).try_lock():
            gateway, warm_status = self._reuse_or_launch_kept_jvm(run, slot)
        else:
            gateway = self._launch_jvm_with_agent(run, conf, popen_kwargs)
            warm_status = "Cold start: another run is using the kept JVM."
        if gateway.proc is None and _is_parent_process(gateway):
            gateway.proc = NonChildProcess(os.getppid())
        if gateway.proc and jvm_supports_stoker_requests(gateway):
            if warm_status:
                append_to_journal(run.get_journal_path(gateway.proc.pid), {"note": warm_status})
            self._on_connected(gateway)
        return gateway

    def _get_warm_slot(self) -> WarmJvmSlot:
        self._warm_slot = self._warm_slot or WarmJvmSlot()
        return self._warm_slot

    def _reuse_or_launch_kept_jvm(self, run: RunDirectory, slot: WarmJvmSlot) -> tuple[Any, str]:
        """Returns the gateway, and a note that says whether the JVM was reused."""
        settings = dict(self.last_launch_conf)
        jvm_settings = {key: value for key, value in settings.items() if is_jvm_setting(key, value)}
        launch_inputs = compute_launch_inputs(run, jvm_settings)
        try:
            gateway = slot.connect(run, launch_inputs, self._stock_launch_gateway)
            status = "Warm start: reused the JVM of an earlier run."
        except NoWarmJvmError as reason:
            jvm_conf = SimpleNamespace(getAll=jvm_settings.items)
            popen_kwargs = slot.evict_jvm_and_get_popen_arguments()
            gateway = self._launch_jvm_with_agent(run, jvm_conf, popen_kwargs)
            status = f"Cold start: {reason}."
            if jvm_supports_stoker_requests(gateway):
                slot.save_jvm_state_and_begin_run(run, launch_inputs, gateway)
        # spark-submit would have set these, as defaults for every context. The reset removes them.
        set_property = gateway.jvm.java.lang.System.setProperty
        set_property.converters = None
        for key, value in settings.items():
            if key.startswith("spark.") and key not in jvm_settings:
                set_property(key, value)
        return gateway, status

    def _launch_jvm_with_agent(
        self, run: RunDirectory, conf: Any, popen_kwargs: dict[str, Any] | None
    ) -> Any:
        agent_option = f'"-javaagent:{JAR_DIRECTORY / "stoker-agent.jar"}={run.path}"'
        with (
            override_agent_option(agent_option),
            patch_pyspark_for_fast_launch(run),
            _override_connect_worker_interpreter(run),
        ):
            return self._stock_launch_gateway(conf, popen_kwargs)


def has_local_connect_server() -> bool:
    """PySpark sets the variable before it starts the server, and deletes it when it stops it."""
    return "SPARK_LOCAL_REMOTE" in os.environ


def _override_connect_worker_interpreter(run: RunDirectory) -> AbstractContextManager[None]:
    """A Connect server reads its workers' interpreter from the environment of its JVM."""
    is_set = "PYSPARK_PYTHON" in os.environ or "PYSPARK_DRIVER_PYTHON" in os.environ
    if (
        has_local_connect_server()
        and not is_set
        and run.is_guard_or_fast_path_enabled("workerSetup")
        and not is_current_interpreter(shutil.which("python3") or "python3")
    ):
        return override_environment(PYSPARK_PYTHON=sys.executable)
    return nullcontext()


def _is_parent_process(gateway: Any) -> bool:
    """True under spark-submit, whose JVM starts Python."""
    if not jvm_supports_stoker_requests(gateway):
        return False
    return bool(gateway.jvm.java.lang.ProcessHandle.current().pid() == os.getppid())
