"""Applies the worker set-up, then runs PySpark's daemon. See `WorkerDaemonReplacementHooks`."""

import importlib
import os
import sys
from pathlib import Path

from stoker._runtime.agent_option import set_agent_option
from stoker._runtime.import_hooks import call_after_import
from stoker._runtime.run_directory import append_to_journal
from stoker._worker.fast_tasks import run_fast_daemon
from stoker._worker.import_fallback import FallbackModuleFinder
from stoker._worker.setup_file import read_setup
from stoker._worker.task_coverage import enable_task_coverage


def main() -> None:
    setup_directory = _remove_stoker_from_worker_environment()

    def journal_worker_setup_requirement(description: str) -> None:
        """`description` is the finding's identity, so baselines depend on its exact text."""
        append_to_journal(read_setup(setup_directory).journal_path, {"workerNeeded": description})

    sys.meta_path.append(
        FallbackModuleFinder(
            lambda: read_setup(setup_directory).import_path,
            lambda name: journal_worker_setup_requirement(
                f"pytest's import path to find the module {name}"
            ),
        )
    )
    setup = read_setup(setup_directory)
    if interpreter := setup.replaced_interpreter:
        journal_worker_setup_requirement(
            f"pytest's interpreter; stock Spark would have started {interpreter}"
        )
    if options := setup.coverage_options:
        call_after_import("pyspark.worker", lambda module: enable_task_coverage(module, options))
    if setup.uses_fast_tasks:
        run_fast_daemon()
    else:
        importlib.import_module("pyspark.daemon").manager()


def _remove_stoker_from_worker_environment() -> Path:
    """Returns the set-up directory, which the JVM put first in PYTHONPATH."""
    directory, _, os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].partition(os.pathsep)
    sys.path[:] = [entry for entry in sys.path if entry != directory]
    set_agent_option(None)
    return Path(directory)


if __name__ == "__main__":
    main()
