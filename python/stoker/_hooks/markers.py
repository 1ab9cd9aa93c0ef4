"""Reads Stoker's markers on a test, its class and its module."""

from typing import Any, NoReturn

import pytest

MARKER_DESCRIPTIONS = (
    "spark_settings(settings): Spark settings for Stoker's spark fixture, as a dict.",
    "spark_budget(leaked_caches, cached_bytes, plan_size, jobs, shuffles): Limits for a test.",
    "allow_finding(kind, reason): Leaves a kind of Stoker's findings out of the report.",
)
_MARKER_NAMES = {description.partition("(")[0] for description in MARKER_DESCRIPTIONS}


def has_stoker_marker(item: pytest.Item) -> bool:
    return any(marker.name in _MARKER_NAMES for marker in item.iter_markers())


def read_markers(item: pytest.Item) -> dict[str, Any]:
    """The fields of `PytestSessionFixtureBackend.Markers`. The test's closest marker wins."""
    settings: dict[str, str] = {}
    budget: dict[str, int] = {}
    allowed_findings: dict[str, str] = {}
    for marker in item.iter_markers():
        args, kwargs = marker.args, marker.kwargs
        if marker.name == "spark_settings":
            if kwargs or len(args) != 1 or not isinstance(args[0], dict):
                _fail_on_invalid_marker_arguments(
                    marker, 'one dict, such as {"spark.sql.ansi.enabled": True}'
                )
            settings = {key: _format_setting(value) for key, value in args[0].items()} | settings
        elif marker.name == "spark_budget":
            if args or not kwargs or any(type(limit) is not int for limit in kwargs.values()):
                _fail_on_invalid_marker_arguments(
                    marker, "integer keyword arguments, such as jobs=2"
                )
            budget = dict(kwargs) | budget
        elif marker.name == "allow_finding":
            arguments = dict(zip(("kind", "reason"), args, strict=False)) | dict(kwargs)
            if set(arguments) != {"kind", "reason"}:
                _fail_on_invalid_marker_arguments(
                    marker, 'a kind and a reason, such as ("cache-leak", reason="...")'
                )
            allowed_findings.setdefault(str(arguments["kind"]), str(arguments["reason"] or ""))
    return {
        "testName": item.nodeid,
        "settings": settings,
        "budget": budget,
        "allowedFindings": allowed_findings,
    }


def _fail_on_invalid_marker_arguments(marker: pytest.Mark, expected: str) -> NoReturn:
    keywords = (f"{name}={value!r}" for name, value in marker.kwargs.items())
    actual = ", ".join([*map(repr, marker.args), *keywords])
    pytest.fail(f"{marker.name} takes {expected}; got ({actual}).", pytrace=False)


def _format_setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
