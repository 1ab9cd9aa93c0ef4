"""Runs a callback when the suite imports a module, so a run without Spark never imports it."""

import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, cast


def call_after_import(module_name: str, callback: Callable[[Any], None]) -> None:
    if module_name in sys.modules:
        callback(sys.modules[module_name])
    else:
        sys.meta_path.insert(0, _ImportWatcher(module_name, callback))


class _ImportWatcher(importlib.abc.MetaPathFinder):
    def __init__(self, module_name: str, callback: Callable[[Any], None]) -> None:
        self._module_name = module_name
        self._callback = callback
        self._is_searching = False

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if fullname != self._module_name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(fullname)
        finally:
            self._is_searching = False
        if spec is not None:
            spec.loader = cast(Any, _LoaderProxy(spec.loader, self._unregister_and_run_callback))
        return spec

    def _unregister_and_run_callback(self, module: ModuleType) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
            self._callback(module)


class _LoaderProxy:
    def __init__(self, loader: Any, on_executed: Callable[[ModuleType], None]) -> None:
        self._loader = loader
        self._on_executed = on_executed

    def __getattr__(self, name: str) -> Any:
        """Code that only looks a module up, such as `pkgutil.get_data`, uses its loader too."""
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._on_executed(module)
