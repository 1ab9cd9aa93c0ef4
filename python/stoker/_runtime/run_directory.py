"""The directory that a run's processes share. `dev.stoker.core.RunDirectory` defines its files."""

import atexit
import contextlib
import fcntl
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

SETTING_PREFIX = "spark.stoker."
# The settings that are needed before a JVM exists. `dev.stoker.core.Setting` defines them.
SETTING_DEFAULTS = {
    "enabled": "true",
    "failOn": "",
    "fast.launch": "true",
    "keepWarm": "false",
    "likeProduction": "false",
    "readableErrors": "true",
    "testTimeout": "0",
    "workerSetup": "true",
}

_VARIABLE = "STOKER_RUN"
_PLUGIN_PROPERTIES = "plugin.properties"
# In order of precedence.
_PROPERTY_FILES = ("command.properties", _PLUGIN_PROPERTIES)


def has_inherited_run() -> bool:
    return os.path.isdir(os.environ.get(_VARIABLE, ""))


class RunDirectory:
    """The directory inherited from `stoker run` or from xdist's controller, or else a new one."""

    def __init__(self) -> None:
        self._creator_pid = os.getpid()
        self.is_owned = not has_inherited_run()
        if not self.is_owned:
            self.path = Path(os.environ[_VARIABLE])
            return
        self.path = Path(tempfile.mkdtemp(prefix=f"stoker-{self._creator_pid}-"))
        # The lock file of `TempDirectory`: a later run deletes the directory once it is unlocked.
        self._lock_file = (self.path / ".stoker-owner.new").open("w")
        fcntl.lockf(self._lock_file, fcntl.LOCK_EX)
        os.rename(self._lock_file.name, self.path / ".stoker-owner")
        os.environ[_VARIABLE] = str(self.path)
        # Spark can still be used after the run has ended, and its workers read this directory.
        atexit.register(self.delete)

    @contextlib.contextmanager
    def try_lock_as_main_process(self) -> Iterator[bool]:
        """Yields False in a child of a running pytest: an xdist worker, or a test's subprocess."""
        with (self.path / "plugin.lock").open("w") as lock_file:
            yield try_lock_file(lock_file)

    def write_properties(self, properties: dict[str, str]) -> None:
        lines = (
            f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") + "\n"
            for key, value in properties.items()
        )
        (self.path / _PLUGIN_PROPERTIES).write_text("".join(lines), encoding="utf-8")

    def write_properties_if_absent(self) -> None:
        """Outside pytest, records that the fixes are for Python."""
        if not os.path.exists(self.path / _PLUGIN_PROPERTIES):
            self.write_properties({"tool": "pytest"})

    def read_property_lines(self) -> list[str]:
        """The `key=value` lines of all property files, in order of precedence."""
        files = (self.path / name for name in _PROPERTY_FILES)
        texts = (file.read_text(encoding="utf-8") for file in files if file.exists())
        return [line for text in texts for line in sorted(text.splitlines()) if line[:1] != "#"]

    def get_setting(self, name: str, default: str | None = None) -> str:
        """The lower-case value of `spark.stoker.NAME`, for a `name` in `SETTING_DEFAULTS`."""
        for line in self.read_property_lines():
            key, _, value = line.partition("=")
            if key == SETTING_PREFIX + name:
                return value.strip().lower()
        return SETTING_DEFAULTS[name] if default is None else default

    def is_guard_or_fast_path_enabled(self, name: str) -> bool:
        default = "false" if self.is_enabled("likeProduction") else None
        return self.is_enabled("enabled") and self.is_enabled(name, default)

    def is_enabled(self, name: str, default: str | None = None) -> bool:
        return self.get_setting(name, default) == "true"

    def get_journal_path(self, pid: int) -> Path:
        return self.path / f"{pid}.jsonl"

    def write_sparkless_tests(self, results: list[dict[str, Any]]) -> None:
        """Records the tests that ended before this process started Spark."""
        for result in results:
            append_to_journal(self.path / f"{os.getpid()}.tests", {"result": result})

    def mark_remote_connect_server(self) -> None:
        with contextlib.suppress(OSError):
            (self.path / "remote-connect-server").mkdir()

    def has_journals(self) -> bool:
        return any(self.path.glob("*.jsonl"))

    def read_session_snapshot(self, pid: int) -> dict[str, Any] | None:
        file = self.path / f"{pid}.session"
        return json.loads(file.read_bytes()) if file.exists() else None

    def unset_run_directory_variable(self) -> None:
        """Makes the next run in this process create a directory of its own."""
        if self.is_owned:
            os.environ.pop(_VARIABLE, None)

    def delete(self) -> None:
        # A forked child inherits the exit handler.
        if self.is_owned and self._creator_pid == os.getpid():
            shutil.rmtree(self.path, ignore_errors=True)
            self._lock_file.close()


def try_lock_file(file: IO[str]) -> bool:
    """False while another process has the lock. Closing `file` releases it."""
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def append_to_journal(journal_path: Path | str, entry: dict[str, Any]) -> None:
    with open(journal_path, "a", encoding="utf-8") as journal:
        journal.write("\n" + json.dumps(entry))
