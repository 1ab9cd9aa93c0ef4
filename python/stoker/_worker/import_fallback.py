"""Finds a module on pytest's import path where the import would fail a stock worker's task."""

import ast
import importlib.machinery
import linecache
import os
import sys
from collections.abc import Callable, Sequence
from types import FrameType, ModuleType

_MODULE_SUFFIXES = tuple(importlib.machinery.all_suffixes())
_IMPORT_ERROR_TYPES = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class FallbackModuleFinder:
    """Comes last in `sys.meta_path`, so it sees only the imports that fail on stock Spark."""

    def __init__(
        self, get_search_path: Callable[[], list[str]], report_module: Callable[[str], None]
    ) -> None:
        self._get_search_path = get_search_path
        self._report_module = report_module
        self._has_supplied_module = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if path is not None:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, self._get_search_path())
        if spec is None:
            return None
        # A namespace package has no origin, and any directory of that name is found as one.
        if not spec.origin and not any(
            map(_directory_contains_python_modules, spec.submodule_search_locations or ())
        ):
            return None
        # Once a module was supplied, stock Spark would have failed: no result is left to preserve.
        if not self._has_supplied_module and _is_optional_import(sys._getframe(1)):
            return None
        self._has_supplied_module = True
        self._report_module(name)
        return spec


def _directory_contains_python_modules(directory: str) -> bool:
    for _, subdirectories, files in os.walk(directory):
        if any(file.endswith(_MODULE_SUFFIXES) for file in files):
            return True
        subdirectories[:] = [n for n in subdirectories if n.isidentifier() and n != "__pycache__"]
    return False


def _is_optional_import(frame: FrameType | None) -> bool:
    """Whether the importing code handles a missing module, and so continues on stock Spark."""
    is_importer = True
    while frame is not None:
        module = frame.f_globals.get("__name__") or ""
        if module == "importlib.util":
            return True
        package = module.partition(".")[0]
        if package not in ("importlib", "_frozen_importlib"):
            # PySpark's outer frames catch every exception, but only to fail the task.
            if (is_importer or package != "pyspark") and _catches_import_error(frame):
                return True
            is_importer = False
        frame = frame.f_back
    return False


def _catches_import_error(frame: FrameType) -> bool:
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals)))
    except SyntaxError:
        return False
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            caught = [handler.type or ast.Name("BaseException") for handler in node.handlers]
        elif isinstance(node, ast.With):
            managers = (item.context_expr for item in node.items)
            caught = [manager for manager in managers if "suppress" in ast.unparse(manager)]
        else:
            continue
        is_in_this_function = node.lineno >= frame.f_code.co_firstlineno
        is_in_body = node.body[0].lineno <= frame.f_lineno <= (node.body[-1].end_lineno or 0)
        names = {n.id for types in caught for n in ast.walk(types) if isinstance(n, ast.Name)}
        if is_in_this_function and is_in_body and names & _IMPORT_ERROR_TYPES:
            return True
    return False
