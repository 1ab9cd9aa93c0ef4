"""Reuses the JVM of an earlier run, or registers one for reuse. `WarmJvm` is the Java side."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stoker._jvm.launch_inputs import compute_digest, describe_changed_inputs
from stoker._jvm.protocol import Request, RequestError, decode_response, encode_request
from stoker._runtime.overrides import override_environment
from stoker._runtime.run_directory import RunDirectory, try_lock_file

_POLL_INTERVAL_SECONDS = 0.02


class NoWarmJvmError(Exception):
    """No kept JVM can serve the run. The message is the reason, for the user."""


class WarmJvmSlot:
    """The files of one warm JVM. Each working directory and xdist worker has its own slot."""

    def __init__(self) -> None:
        # `dev.stoker.core.CacheDirectory` resolves the same directory for `stoker stop`.
        cache_home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        slot_name = compute_digest([os.getcwd(), os.environ.get("PYTEST_XDIST_WORKER")])
        self._directory = cache_home / "stoker" / "warm" / slot_name
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock_file = (self._directory / "lock").open("w")
        self.state_file = self._directory / "jvm.json"

    def try_lock(self) -> bool:
        """False while another process has the lock, which it holds until it exits."""
        return try_lock_file(self._lock_file)

    def connect(
        self, run: RunDirectory, launch_inputs: dict[str, str], open_gateway: Callable[[], Any]
    ) -> Any:
        """Returns the gateway of a kept JVM that accepts the run, or raises `NoWarmJvmError`."""
        from py4j.protocol import Py4JError

        if not self.state_file.exists():
            raise NoWarmJvmError("no JVM was kept from an earlier run")
        state = json.loads(self.state_file.read_text())
        if NonChildProcess(state["pid"]).poll() is not None:
            exit_file = self._directory / f"{state['pid']}.exit"
            raise NoWarmJvmError(
                exit_file.read_text() if exit_file.exists() else "the kept JVM has exited"
            )
        if changes := describe_changed_inputs(state.get("inputs", {}), launch_inputs):
            raise NoWarmJvmError(changes)
        try:
            with override_environment(
                PYSPARK_GATEWAY_PORT=str(state["port"]), PYSPARK_GATEWAY_SECRET=state["secret"]
            ):
                gateway = open_gateway()
            gateway.proc = NonChildProcess(state["pid"])
            refusal = self._send_begin_run_request(run, gateway)
        except (OSError, Py4JError, RequestError) as error:
            raise NoWarmJvmError("the kept JVM did not respond") from error
        if refusal:
            raise NoWarmJvmError(refusal)
        return gateway

    def evict_jvm_and_get_popen_arguments(self) -> dict[str, Any]:
        """Makes the slot's JVM exit, and returns `Popen` arguments for one that outlives pytest."""
        for file in (self.state_file, *self._directory.glob("*.exit")):
            file.unlink(missing_ok=True)
        log = (self._directory / "jvm.log").open("wb")
        return {"start_new_session": True, "stdout": log, "stderr": subprocess.STDOUT}

    def save_jvm_state_and_begin_run(
        self, run: RunDirectory, launch_inputs: dict[str, str], gateway: Any
    ) -> None:
        parameters = gateway.gateway_parameters
        state = {"pid": gateway.proc.pid, "port": parameters.port, "secret": parameters.auth_token}
        self.state_file.touch(mode=0o600)
        self.state_file.write_text(json.dumps({**state, "inputs": launch_inputs}))
        self._send_begin_run_request(run, gateway)

    def _send_begin_run_request(self, run: RunDirectory, gateway: Any) -> str:
        """Returns why the JVM refuses the run, or an empty string."""
        client = gateway._gateway_client
        arguments = (str(run.path), os.getpid(), str(self.state_file))
        response = client.send_command(encode_request(Request.BEGIN_WARM_RUN, *arguments))
        return str(decode_response(response, client))


class NonChildProcess:
    """Replaces the `Popen` of a JVM that is not a child process, so its exit status is unknown."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.returncode: int | None = None

    def poll(self) -> int | None:
        try:
            os.kill(self.pid, 0)
            stat_file = Path(f"/proc/{self.pid}/stat")
            if stat_file.exists() and stat_file.read_text().rpartition(")")[2].split()[0] == "Z":
                self.returncode = 0
        except OSError:
            self.returncode = 0
        return self.returncode

    def wait(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while self.poll() is None and time.monotonic() < deadline:
            time.sleep(_POLL_INTERVAL_SECONDS)
