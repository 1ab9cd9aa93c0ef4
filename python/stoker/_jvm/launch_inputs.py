"""What determines a JVM's command line. `JvmLaunchInputFiles` covers the files that it reads."""

import hashlib
import json
import os
import re
import shlex
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from stoker._runtime.cli import JAR_DIRECTORY, get_java_executable
from stoker._runtime.run_directory import RunDirectory

# Environment variables that differ between equivalent runs.
_IGNORED_VARIABLE = re.compile(
    r"STOKER_RUN|PYTEST_.*|COV_CORE_.*|PYSPARK_GATEWAY.*|_|OLDPWD|SHLVL|COLUMNS|LINES"
)
# Settings that spark-submit acts on, or that Spark reads once into a static field.
_JVM_SETTING = re.compile(
    r"spark\.(driver\.(memory|extra|default|userClassPathFirst)|jars|files$|archives|submit\."
    r"|remote|api\.mode|kerberos\.|yarn\.|pyspark\.|launcher\.|repl\.|log\.|stoker\.|testing"
    r"|local\.dir|sql\.codegen\.cache\.|.*[mM]axThreadThreshold)"
)
_MAX_NAMED_CHANGES = 3


def is_jvm_setting(key: str, value: str) -> bool:
    """False if passing the setting to spark-submit only sets a system property of that name."""
    submit_arguments = os.environ.get("PYSPARK_SUBMIT_ARGS", "")
    overriding_option = {"spark.master": "--master", "spark.app.name": "--name"}.get(key, key)
    return (
        bool(_JVM_SETTING.match(key))
        or key in submit_arguments
        or overriding_option in submit_arguments
        or (key == "spark.master" and not re.fullmatch(r"local(\[.*])?", value))
    )


def compute_launch_inputs(run: RunDirectory, jvm_settings: dict[str, str]) -> dict[str, str]:
    """Maps a description of each input to a digest of its value, which may be a secret."""
    import pyspark

    spark_home = os.environ.get("SPARK_HOME") or os.path.dirname(pyspark.__file__)
    submit_arguments = shlex.split(os.environ.get("PYSPARK_SUBMIT_ARGS", ""))
    paths = [
        *filter(os.path.isfile, (argument.rpartition("=")[2] for argument in submit_arguments)),
        str(JAR_DIRECTORY),
        shutil.which(get_java_executable()) or os.devnull,
        os.environ.get("SPARK_CONF_DIR") or f"{spark_home}/conf",
    ]
    inputs = {
        **jvm_settings,
        **{
            f"${name}": value.replace(str(run.path), "")
            for name, value in os.environ.items()
            if not _IGNORED_VARIABLE.fullmatch(name)
        },
        **{path: _read_file_ctimes_and_inodes(Path(path)) for path in paths},
        "the Python interpreter": [sys.executable, sys.version],
        "Spark's installation": os.path.realpath(spark_home),
        # The JVM reads these again for each run, but some of them apply at launch.
        "Stoker's options": run.read_property_lines(),
        "the time zone": time.tzname,
        # A directory that was deleted and created again is not the JVM's working directory.
        "the working directory": os.stat(".").st_ino,
    }
    return {name: compute_digest(value) for name, value in inputs.items()}


def describe_changed_inputs(previous: dict[str, str], current: dict[str, str]) -> str:
    """Returns an empty string if the inputs are equal."""
    names = [name for name in current | previous if previous.get(name) != current.get(name)]
    omitted_count = len(names) - _MAX_NAMED_CHANGES
    suffix = f" and {omitted_count} more changed" if omitted_count > 0 else " changed"
    return ", ".join(names[:_MAX_NAMED_CHANGES]) + suffix if names else ""


def compute_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _read_file_ctimes_and_inodes(path: Path) -> list[tuple[str, int, int]]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [(str(f), f.stat().st_ctime_ns, f.stat().st_ino) for f in files if f.exists()]
