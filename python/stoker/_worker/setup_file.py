"""The file through which pytest's process configures the workers' daemon."""

import json
from pathlib import Path
from typing import Any, NamedTuple

_FILE_NAME = "setup.json"


class WorkerSetup(NamedTuple):
    journal_path: str
    import_path: list[str]
    # The interpreter that stock Spark would have started, if it is not pytest's.
    replaced_interpreter: str | None
    # The arguments of `coverage.Coverage`, if pytest-cov is measuring.
    coverage_options: dict[str, Any] | None
    uses_fast_tasks: bool


def read_setup(directory: Path) -> WorkerSetup:
    return WorkerSetup(**json.loads((directory / _FILE_NAME).read_text()))


def write_setup(directory: Path, setup: WorkerSetup) -> None:
    """Replaces the file atomically, because running workers read it."""
    temporary_file = directory / f"{_FILE_NAME}.tmp"
    temporary_file.write_text(json.dumps(setup._asdict()))
    temporary_file.replace(directory / _FILE_NAME)
