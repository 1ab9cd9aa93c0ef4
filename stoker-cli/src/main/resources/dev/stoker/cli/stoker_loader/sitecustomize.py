"""Attaches Stoker to unittest and to plain scripts. Every Python of the run imports this."""

import os
import sys


def _attach_on_import():
    from stoker._runtime.import_hooks import call_after_import

    def patch_unittest(unittest):
        from stoker._hooks import unittest_scopes

        unittest_scopes.install(unittest)

    def attach_to_pyspark(_):
        from stoker._hooks.process_state import PROCESS_STATE

        PROCESS_STATE.join_inherited_run()

    call_after_import("unittest", patch_unittest)
    call_after_import("pyspark", attach_to_pyspark)


def _import_shadowed_sitecustomize():
    import importlib

    own_module = sys.modules.pop(__name__)
    own_directory = os.path.dirname(__file__)
    index = sys.path.index(own_directory)
    del sys.path[index]
    try:
        importlib.import_module(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.path.insert(index, own_directory)
        sys.modules.setdefault(__name__, own_module)


# A process that a test starts has no agent option, and Spark's workers have the factory's secret.
if (
    sys.version_info[:2] >= (3, 10)
    and "stoker-agent.jar=" in os.environ.get("JAVA_TOOL_OPTIONS", "")
    and "PYTHON_WORKER_FACTORY_SECRET" not in os.environ
):
    _attach_on_import()
_import_shadowed_sitecustomize()
