"""`fast.launch`: skips the Python process that finds Spark, and polls for the JVM more often."""

import contextlib
import os
import sys
import time
import types
from collections.abc import Iterator

from stoker._runtime.overrides import override_attribute, override_environment
from stoker._runtime.run_directory import RunDirectory

_POLL_INTERVAL_SECONDS = 0.005


@contextlib.contextmanager
def patch_pyspark_for_fast_launch(run: RunDirectory) -> Iterator[None]:
    """No JVM exists yet, so only the run's own settings apply."""
    java_gateway = sys.modules["pyspark.java_gateway"]
    with contextlib.ExitStack() as patches:
        if run.is_guard_or_fast_path_enabled("fast.launch"):
            if getattr(java_gateway, "time", None) is time:
                members = vars(time) | {"sleep": lambda _: time.sleep(_POLL_INTERVAL_SECONDS)}
                fast_time = types.SimpleNamespace(**members)
                patches.enter_context(override_attribute(java_gateway, "time", fast_time))
            if "SPARK_LAUNCHER_OPTS" not in os.environ:
                patches.enter_context(
                    override_environment(SPARK_LAUNCHER_OPTS="-XX:TieredStopAtLevel=1")
                )
            if "SPARK_HOME" not in os.environ and hasattr(java_gateway, "_find_spark_home"):
                patches.enter_context(
                    override_environment(SPARK_HOME=java_gateway._find_spark_home())
                )
        yield
