"""Passes on stock Spark."""

import contextlib
import gc
import importlib.util
import os
import sys
import types
import weakref

import pytest


def test_directory_without_code_is_not_a_package(run_in_worker):
    with pytest.raises(Exception, match="No module named 'notes'"):
        run_in_worker(lambda _: importlib.import_module("notes").__name__)


def test_optional_imports_fail(run_in_worker):
    def try_imports(_):
        imported = [importlib.util.find_spec("accelerator") is not None]
        with contextlib.suppress(ImportError):
            imported.append(importlib.import_module("accelerator").__name__)
        for name in ("notes", "accelerator", "shop_rules"):
            try:
                imported.append(__import__(name).__name__)
            except ImportError:
                continue
        return imported

    assert run_in_worker(try_imports) == [False]


def test_context_has_no_worker_settings(spark):
    assert not spark.sparkContext.getConf().contains("spark.python.daemon.module")
    assert set(spark.sparkContext.environment) == {"PYTHONHASHSEED"}


def test_worker_environment_has_no_agent(run_in_worker):
    assert run_in_worker(lambda _: os.environ.get("JAVA_TOOL_OPTIONS")) is None


def test_garbage_of_an_earlier_task_is_collected(run_in_worker):
    def create_cycle(_):
        holder = sys.modules["holder"] = types.ModuleType("holder")
        holder.cycle = types.ModuleType("cycle")
        holder.cycle.itself = holder.cycle
        holder.reference = weakref.ref(holder.cycle)

    def drop_cycle(_):
        del sys.modules["holder"].cycle
        gc.collect()
        return sys.modules["holder"].reference() is None

    run_in_worker(create_cycle)
    assert run_in_worker(drop_cycle)


def test_worker_logs_name_the_users_function(run_in_worker):
    worker_io = pytest.importorskip("pyspark.logger.worker_io")
    get_context = worker_io.context_provider
    assert run_in_worker(lambda _: get_context())["func_name"] == "<lambda>"
