"""Finds the user's own frame in a Python call stack."""

import functools
import sysconfig
from types import FrameType

_FRAMEWORK_PACKAGES = ("pyspark", "py4j", "stoker", "_pytest", "pluggy")
_SITE_PACKAGES_PREFIXES = tuple({sysconfig.get_path(name) for name in ("purelib", "platlib")})
_STANDARD_LIBRARY_PREFIXES = (sysconfig.get_path("stdlib"), "<frozen")

_FRAMEWORK, _DEPENDENCY, _PROJECT = range(3)


def find_user_frame(frame: FrameType | None) -> tuple[FrameType | None, FrameType | None]:
    """The project's innermost frame, else a dependency's; and the PySpark frame that it called."""
    dependency_frame = pyspark_frame = None
    while frame is not None:
        module_name = frame.f_globals.get("__name__") or ""
        origin = _classify_as_framework_dependency_or_project(module_name, frame.f_code.co_filename)
        if origin == _PROJECT:
            return frame, pyspark_frame
        if module_name.startswith("_pytest"):
            break
        if dependency_frame is None:
            if origin == _DEPENDENCY:
                dependency_frame = frame
            elif module_name.startswith("pyspark"):
                pyspark_frame = frame
        frame = frame.f_back
    return dependency_frame, pyspark_frame


@functools.cache
def _classify_as_framework_dependency_or_project(module_name: str, file_name: str) -> int:
    if module_name.partition(".")[0] in _FRAMEWORK_PACKAGES:
        return _FRAMEWORK
    if file_name.startswith(_SITE_PACKAGES_PREFIXES):
        return _DEPENDENCY
    return _FRAMEWORK if file_name.startswith(_STANDARD_LIBRARY_PREFIXES) else _PROJECT
